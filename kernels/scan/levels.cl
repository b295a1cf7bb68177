// The kernels that the textbook scans share (scan-then-propagate). Each tile is scanned on its own. The
// tiles' totals are then scanned in the same way, recursively, and finally each tile's offset is added to its
// elements. Every element is therefore read twice and written twice in global memory.
//
// Each variant defines scan_tile(), which does an exclusive scan of a tile in local memory, in place, and
// returns the tile's total. A variant may also define SLOT(i), the index of element i in local memory.

#include "common/indexing.cl"

#ifndef SLOT
#define SLOT(i) (i)
#endif

Sum scan_tile(local Sum* tile);

#define FOR_EACH_IN_TILE(i) for (uint i = local_id(); i < TILE_SIZE; i += GROUP_SIZE)

void scan_and_store(local Sum* tile, global Sum* out, ulong first, ulong n, global Sum* totals) {
    barrier(CLK_LOCAL_MEM_FENCE);
    TRACE(tile, SLOT(TILE_SIZE));
    const Sum total = scan_tile(tile);
    FOR_EACH_IN_TILE(i) {
        if (first + i < n) {
            out[first + i] = tile[SLOT(i)];
            TRACE_ACTIVE();
        }
    }
    if (local_id() == 0) {
        totals[first / TILE_SIZE] = total;
    }
}

KERNEL void scan(global const T* in, global Sum* out, ulong n, global Sum* totals) {
    local Sum tile[SLOT(TILE_SIZE)];
    FOR_EACH_TILE(first, n) {
        FOR_EACH_IN_TILE(i) {
            tile[SLOT(i)] = first + i < n ? in[first + i] : 0;
        }
        scan_and_store(tile, out, first, n, totals);
    }
}

KERNEL void scan_in_place(global Sum* sums, ulong n, global Sum* totals) {
    local Sum tile[SLOT(TILE_SIZE)];
    FOR_EACH_TILE(first, n) {
        FOR_EACH_IN_TILE(i) {
            tile[SLOT(i)] = first + i < n ? sums[first + i] : 0;
        }
        scan_and_store(tile, sums, first, n, totals);
    }
}

KERNEL void add_offsets(global Sum* sums, ulong n, global const Sum* offsets) {
    FOR_EACH_TILE(first, n) {
        FOR_EACH_IN_TILE(i) {
            if (first + i < n) {
                sums[first + i] += offsets[first / TILE_SIZE];
                TRACE_ACTIVE();
            }
        }
    }
}
