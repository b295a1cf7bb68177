// Privatisation: each group counts into its own copy of the bins in local memory, where atomics are far
// cheaper and only that group contends for them. Global memory then needs one atomic addition per bin and
// group instead of one per element. This is plain OpenCL C 1.2.

#include "histogram/local_bins.cl"

KERNEL void histogram(global const T* in, ulong n, global uint* counts, global const T* edges) {
    local uint bins[LOCAL_SLOTS];
    clear_local_bins(bins);
    FOR_EACH_TILE(first, n) {
        for (uint k = 0; k < ITEMS; ++k) {
            const ulong i = first + (ulong)k * GROUP_SIZE + local_id();
            if (i < n) {
                count_value(in[i], edges, bins, counts);
            }
        }
    }
    merge_local_bins(bins, counts);
}
