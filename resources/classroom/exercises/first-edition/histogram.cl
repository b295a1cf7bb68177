// A copy of the variant histogram:local.
// Exercise: histogram.
//
// Count each of the n elements in its bin,
// bin_of(value, edges), unless is_counted(value) says
// no. `counts` has BINS zeros at the start. The grid
// may be of any size.
//
// It is right with atomics on `counts` alone. It is
// fast when each group first counts in local memory.
//
// item_id() is this work-item's number in the grid,
// and item_count() the number of work-items.
// local_id() is its number in its group of GROUP_SIZE.

#include "histogram/binning.cl"

KERNEL void histogram(global const T* in, ulong n, global uint* counts, global const T* edges) {
    // Your code here.
}
