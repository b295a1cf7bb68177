// The same additions as in interleaved.cl, but the lowest-numbered work-items do them. Whole waves (warps)
// are then either active or idle, which avoids divergence.
//
// The remaining problem is bank conflicts. Neighbouring lanes access addresses 2, 4, 8... elements apart.
// These fall into the same banks of local memory, so the accesses are serialised.

#include "reduce/tree.cl"

void add_up(local Sum* tree) {
#pragma unroll 1
    for (uint distance = 1; distance < GROUP_SIZE; distance *= 2) {
        const uint left = 2 * distance * local_id();
        if (left + distance < GROUP_SIZE) {
            tree[left] += tree[left + distance];
            TRACE_ACTIVE();
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        TRACE(tree, GROUP_SIZE);
    }
}
