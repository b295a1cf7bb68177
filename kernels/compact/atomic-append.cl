// Each kept element gets its output index from one atomic counter. This is the simplest compaction, but all
// work-items contend for that counter, and the order of the input is lost. Validation therefore accepts the
// right elements in any order.

#include "compact/predicate.cl"

KERNEL void compact(global const T* in, global T* out, global uint* count, ulong n) {
    FOR_EACH_TILE(first, n) {
        for (uint k = 0; k < ITEMS; ++k) {
            const ulong i = first + (ulong)k * GROUP_SIZE + local_id();
            if (i < n && is_kept(in[i])) {
                out[atomic_inc(count)] = in[i];
                TRACE_ACTIVE();
            }
        }
    }
}
