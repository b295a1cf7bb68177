// Every element is one atomic addition in global memory. It is the shortest correct histogram, and it takes
// any number of bins, but with few bins the whole device queues up for the same few addresses.
// Plain OpenCL C 1.2.

#include "histogram/binning.cl"

KERNEL void histogram(global const T* in, ulong n, global uint* counts, global const T* edges) {
    FOR_EACH_TILE(first, n) {
        for (uint k = 0; k < ITEMS; ++k) {
            const ulong i = first + (ulong)k * GROUP_SIZE + local_id();
            if (i < n && is_counted(in[i])) {
                add_to_bin(counts, bin_of(in[i], edges), 1);
                TRACE_ACTIVE();
            }
        }
    }
}
