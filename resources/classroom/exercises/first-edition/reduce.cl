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
    // Your code here.
}
