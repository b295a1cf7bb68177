// Neighbouring work-items take neighbouring elements, so a wave's loads fall into the same few memory
// transactions. Plain OpenCL C 1.2, and the shape to start from on any device.
//
// The host defines APPLY(x): the square of x, half of it, or x itself.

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
