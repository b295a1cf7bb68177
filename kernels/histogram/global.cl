// Each element does one atomic addition in global memory. This is the simplest correct histogram, and it
// works for any number of bins. With few bins, though, all work-items contend for the same few addresses.
// This is plain OpenCL C 1.2.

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
