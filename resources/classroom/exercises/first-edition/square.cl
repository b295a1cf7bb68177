// A copy of the variant square:coalesced.
// Exercise: square.
//
// Write the square of each of the n elements of `in`
// to `out`. The grid may have more work-items than
// there are elements, or far fewer.
//
// item_id() is this work-item's number in the grid,
// and item_count() the number of work-items.

#include "common/indexing.cl"

KERNEL void transform(global const T* in, global T* out, ulong n) {
    // Your code here.
}
