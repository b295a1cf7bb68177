// Each work-item processes ITEMS consecutive elements, as a CPU thread would. On a GPU these accesses are
// uncoalesced: the lanes of a wave (a warp in CUDA) read addresses far apart, so each lane needs its own
// memory transaction.
//
// APPLY(x) is the case's operation: it squares, halves or copies x.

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
