// Add up a tree, then walk down it, handing each node the sum of all that lies to its left (Blelloch, 1990).
// That is 2n additions in place of n log n, and two elements for each work-item.
// What remains wrong: the strides are powers of two, so lanes meet in the banks of local memory.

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
    if (me == 0) { // the same work-item takes the first step down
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
