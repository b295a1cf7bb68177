// The Hillis-Steele scan (1986), with one element per work-item. Each element adds the value 1 place before
// it, then 2 places before, then 4, and so on. This takes only log n steps, but it is not work-efficient: it
// does n log n additions where a serial scan does n.

#include "scan/levels.cl"

Sum scan_tile(local Sum* tile) {
    const uint me = local_id();
    for (uint distance = 1; distance < GROUP_SIZE; distance *= 2) {
        const Sum earlier = me >= distance ? tile[me - distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= distance) {
            tile[me] += earlier;
            TRACE_ACTIVE();
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        TRACE(tile, GROUP_SIZE);
    }
    // The sums are inclusive so far. Moving them one place up makes them exclusive.
    const Sum total = tile[GROUP_SIZE - 1];
    const Sum before = me > 0 ? tile[me - 1] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[me] = before;
    return total;
}
