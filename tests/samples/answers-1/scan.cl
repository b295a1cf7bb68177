// A copy of the variant scan:hillis-steele.
// Exercise: scan.
//
// `tile` holds GROUP_SIZE values in local memory, one
// for each work-item. Replace each by the sum of those
// before it, so that tile[0] becomes 0, and return the
// sum of all of them.
//
// local_id() is this work-item's number in its group.

#include "scan/levels.cl"

Sum scan_tile(local Sum* tile) {
    const uint me = local_id();
    for (uint reach = 1; reach < GROUP_SIZE; reach *= 2) {
        const Sum left = me >= reach ? tile[me - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // all have read
        tile[me] += left;
        barrier(CLK_LOCAL_MEM_FENCE); // all have written
    }
    const Sum all = tile[GROUP_SIZE - 1];
    const Sum exclusive = me > 0 ? tile[me - 1] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[me] = exclusive;
    return all;
}
