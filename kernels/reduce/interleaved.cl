// The tree as one would draw it: every second work-item adds its neighbour, then every fourth, and so on.
// The few that work are spread over all waves, so every wave runs every step with most of its lanes idle,
// and each step pays for a remainder.

#include "reduce/tree.cl"

void add_up(local Sum* tree) {
    const uint me = local_id();
#pragma unroll 1
    for (uint distance = 1; distance < GROUP_SIZE; distance *= 2) {
        if (me % (2 * distance) == 0 && me + distance < GROUP_SIZE) {
            tree[me] += tree[me + distance];
            TRACE_ACTIVE();
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        TRACE(tree, GROUP_SIZE);
    }
}
