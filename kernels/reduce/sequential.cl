// Sequential addressing: each step adds the upper half of the values to the lower half. Neighbouring
// work-items access neighbouring addresses, so there are no bank conflicts in local memory.
//
// The remaining problem, with ITEMS = 1, is that half of the work-items only load a value and never add.

#include "reduce/tree.cl"

void add_up(local Sum* tree) {
    const uint me = local_id();
#pragma unroll 1
    for (uint distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
        if (me < distance) {
            tree[me] += tree[me + distance];
            TRACE_ACTIVE();
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        TRACE(tree, GROUP_SIZE);
    }
}
