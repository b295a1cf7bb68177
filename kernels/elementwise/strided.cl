// The loop that suits a CPU thread: each work-item walks its own run of ITEMS elements. On a GPU the lanes
// of a wave then read addresses far apart, and every one of them costs a memory transaction of its own.
//
// The host defines APPLY(x): the square of x, half of it, or x itself.

#include "common/indexing.cl"

KERNEL void transform(global const T* in, global T* out, ulong n) {
    FOR_EACH_TILE(first, n) {
        for (uint k = 0; k < ITEMS; ++k) {
            const ulong i = first + (ulong)local_id() * ITEMS + k;
            if (i < n) {
                out[i] = APPLY(in[i]);
                TRACE_ACTIVE();
            }
        }
    }
}
