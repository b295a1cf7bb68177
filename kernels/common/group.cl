// Reductions and scans across a work-group, through local memory. They contain barriers, so every work-item
// of the group must make the same calls. `scratch` has GROUP_SIZE elements. Any group size works.

#include "common/indexing.cl"

// A Hillis-Steele exclusive scan within each segment of `length` consecutive work-items. `total` receives the
// sum of the segment.
Sum segment_exclusive_sum(Sum value, uint length, Sum* total, local Sum* scratch) {
    const uint me = local_id();
    const uint position = me % length;
    scratch[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint distance = 1; distance < length; distance *= 2) {
        value += position >= distance ? scratch[me - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        scratch[me] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const Sum before = position > 0 ? scratch[me - 1] : 0;
    *total = scratch[me - position + length - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    return before;
}

Sum group_exclusive_sum(Sum value, Sum* total, local Sum* scratch) {
    return segment_exclusive_sum(value, GROUP_SIZE, total, scratch);
}

// A tree reduction: each step adds the upper half of the values to the lower. Every work-item gets the sum.
Sum group_sum(Sum value, local Sum* scratch) {
    const uint me = local_id();
    scratch[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint count = GROUP_SIZE; count > 1; count = (count + 1) / 2) {
        const uint partner = me + (count + 1) / 2;
        if (partner < count) {
            scratch[me] += scratch[partner];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const Sum total = scratch[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}
