// The group's size is known when the kernel is built, so the loop over the tree's levels can be written out:
// no counter, no jump, and constant offsets. The barriers stay. Dropping them for the last wave, as older
// texts do, relies on a lock-step that OpenCL never promised and that newer GPUs do not keep.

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
