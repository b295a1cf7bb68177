// In each round, half of the remaining work-items add.
#include "reduce/tree.cl"

void add_up(local Sum* tree) {
    const uint me = local_id();
    for (uint distance = GROUP_SIZE / 2; distance > 0; distance /= 2) {
        if (me < distance) {
            tree[me] += tree[me + distance];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}
