// Coalesced access: neighbouring work-items take neighbouring elements, so the loads of a wave (a warp in
// CUDA) combine into a few memory transactions. This is plain OpenCL C 1.2, and a good start on any device.
//
// APPLY(x) is the case's operation: it squares, halves or copies x.

#include "common/indexing.cl"

KERNEL void transform(global const T* in, global T* out, ulong n) {
    FOR_EACH_TILE(first, n) {
        for (uint k = 0; k < ITEMS; ++k) {
            const ulong i = first + (ulong)k * GROUP_SIZE + local_id();
            if (i < n) {
                out[i] = APPLY(in[i]);
                TRACE_ACTIVE();
            }
        }
    }
}
