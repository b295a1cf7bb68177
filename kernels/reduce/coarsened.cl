// Few groups, and many elements per work-item. Nearly all additions now happen in registers, with no barrier
// and no idle work-item, and the tree in local memory runs once per group in place of once per tile.
// Plain OpenCL C 1.2.

#include "reduce/finish.cl"

KERNEL void reduce(global const T* in, ulong n, global Sum* partials, ulong count) {
    local Sum scratch[GROUP_SIZE];
    RunningSum sum = {0, 0};
    FOR_EACH_TILE(first, n) {
        for (uint k = 0; k < ITEMS; ++k) {
            const ulong i = first + (ulong)k * GROUP_SIZE + local_id();
            accumulate(&sum, i < n ? in[i] : 0);
        }
    }
    const Sum total = group_sum(sum.value, scratch);
    if (local_id() == 0 && group_id() < count) {
        partials[group_id()] = total;
    }
}
