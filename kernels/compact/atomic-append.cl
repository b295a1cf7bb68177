// Each kept element takes the next free place from one atomic counter. It is the shortest compaction, but
// the whole device queues for that counter, and the output is in whatever order the work-items arrived.
// It is validated as a multiset: the right elements, in any order.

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
