// Blelloch's work-efficient scan (1990), with two elements per work-item. The up-sweep builds a tree of
// partial sums. The down-sweep then gives each node the sum of everything to its left. That takes 2n
// additions instead of n log n.
//
// The remaining problem is that the strides are powers of two, which causes bank conflicts in local memory.

#include "scan/levels.cl"

Sum scan_tile(local Sum* tile) {
    const uint me = local_id();
    for (uint distance = 1; distance < TILE_SIZE; distance *= 2) {
        const uint right = (2 * me + 2) * distance - 1;
        if (right < TILE_SIZE) {
            tile[SLOT(right)] += tile[SLOT(right - distance)];
            TRACE_ACTIVE();
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        TRACE(tile, SLOT(TILE_SIZE));
    }

    const Sum total = tile[SLOT(TILE_SIZE - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0) { // No barrier is needed after this: only work-item 0 is active in the next step.
        tile[SLOT(TILE_SIZE - 1)] = 0;
    }

    for (uint distance = TILE_SIZE / 2; distance > 0; distance /= 2) {
        const uint right = (2 * me + 2) * distance - 1;
        if (right < TILE_SIZE) {
            const Sum left_total = tile[SLOT(right - distance)];
            tile[SLOT(right - distance)] = tile[SLOT(right)];
            tile[SLOT(right)] += left_total;
            TRACE_ACTIVE();
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        TRACE(tile, SLOT(TILE_SIZE));
    }
    return total;
}
