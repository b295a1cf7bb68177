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
    local uint own[BINS];
    for (uint bin = local_id(); bin < BINS; bin += GROUP_SIZE) {
        own[bin] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE); // all bins are clear
    for (ulong i = item_id(); i < n; i += item_count()) {
        if (is_counted(in[i])) {
            atomic_inc(&own[bin_of(in[i], edges)]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE); // all have counted
    for (uint bin = local_id(); bin < BINS; bin += GROUP_SIZE) {
        atomic_add(&counts[bin], own[bin]);
    }
}
