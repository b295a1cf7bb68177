// The kernel that the tree reductions share. Each work-item adds its ITEMS elements as it loads them, and
// stores the result in `tree`. Each variant defines add_up(), which must leave the sum of `tree` in tree[0].

#include "reduce/finish.cl"

void add_up(local Sum* tree);

KERNEL void reduce(global const T* in, ulong n, global Sum* partials, ulong count) {
    local Sum tree[GROUP_SIZE];
    RunningSum sum = {0, 0};
    FOR_EACH_TILE(first, n) {
        Sum own = 0;
        for (uint k = 0; k < ITEMS; ++k) {
            const ulong i = first + k * GROUP_SIZE + local_id();
            own += i < n ? in[i] : 0;
        }
        tree[local_id()] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        TRACE(tree, GROUP_SIZE);
        add_up(tree);
        if (local_id() == 0) {
            accumulate(&sum, tree[0]);
        }
    }
    if (local_id() == 0 && group_id() < count) {
        partials[group_id()] = sum.value;
        TRACE_ACTIVE();
    }
}
