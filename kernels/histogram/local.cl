// Each group counts into its own bins in local memory, where an atomic is far cheaper and only one group
// competes for it. Global memory sees one addition per bin and group in place of one per element.
// Plain OpenCL C 1.2.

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
