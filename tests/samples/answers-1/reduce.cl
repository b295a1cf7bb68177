// A copy of the variant reduce:sequential.
// Exercise: reduce.
//
// The group's GROUP_SIZE work-items have each put one
// value into `tree`, in local memory, and passed a
// barrier. Add them up, so that tree[0] holds the sum
// when add_up returns. GROUP_SIZE is a power of two.
//
// local_id() is this work-item's number in its group.

#include "reduce/tree.cl"

void add_up(local Sum* tree) {
    for (uint half_size = GROUP_SIZE / 2; half_size > 0; half_size /= 2) {
        if (local_id() < half_size) {
            tree[local_id()] += tree[local_id() + half_size];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
