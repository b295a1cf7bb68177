// The group size is a compile-time constant, so the loop over the tree's levels can be fully unrolled. That
// removes the counter and the jump, and makes the offsets constants.
//
// The barriers must stay. Older texts drop them for the last wave (warp), but that assumes that its lanes run
// in lock-step. OpenCL does not guarantee this, and newer GPUs can schedule lanes independently.

#include "reduce/tree.cl"

void add_up(local Sum* tree) {
    const uint me = local_id();
#pragma unroll
    for (uint distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
        if (me < distance) {
            tree[me] += tree[me + distance];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
