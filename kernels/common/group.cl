// Sums across a work-group through local memory. Every work-item of the group must make the same calls,
// since each holds barriers. `scratch` has GROUP_SIZE elements, and the size need not be a power of two.

#include "common/indexing.cl"

// Within each run of `length` neighbouring work-items: the sum of the values before this one (Hillis-Steele).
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

// A tree that folds the upper half of the values onto the lower half. Every work-item gets the sum.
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
