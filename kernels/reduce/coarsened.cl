// Thread coarsening: a few groups cover the input in a grid-stride loop, so each work-item adds many
// elements. Nearly all additions happen in registers, with no barriers and no idle work-items. The tree in
// local memory runs once per group instead of once per tile. This is plain OpenCL C 1.2.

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
