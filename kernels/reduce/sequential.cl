// Fold the upper half of the values onto the lower half. Neighbouring lanes touch neighbouring addresses,
// so no two meet in a bank of local memory.
// What remains wrong: half of the work-items load one value and never add anything.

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
