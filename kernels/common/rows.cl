// How the single-pass kernels hold a tile in registers. Each wave owns a contiguous part of the tile, split
// into PACKS rows. Each lane holds one pack of every row, so a row is one coalesced load.
//
// For example, with 32 lanes and packs of 4, lane 1 holds elements 4 to 7 of its wave's part, then 132 to
// 135, and so on.

#include "common/pack.cl"
#include "common/wave.cl"

#define ROW_SIZE (WAVE_SIZE * PACK_WIDTH)

// The distance in memory from a lane's first element to its k-th.
#define ROW_OFFSET(k) ((k) / PACK_WIDTH * ROW_SIZE + (k) % PACK_WIDTH)

ulong first_of_lane(ulong tile) {
    return tile * TILE_SIZE + wave_id() * WAVE_SIZE * ITEMS + lane_id() * PACK_WIDTH;
}

bool is_whole_tile(ulong tile, ulong n) {
    return (tile + 1) * TILE_SIZE <= n;
}

// A group that waits for earlier tiles has no loads in flight, which wastes memory bandwidth. Prefetching a
// later tile into the L2 cache uses that bandwidth, and the group that takes that tile then hits the cache.
void prefetch_ahead(global const T* in, ulong tile, ulong n) {
#if PREFETCH_TILES > 0
    if (local_id() == 0 && is_whole_tile(tile + PREFETCH_TILES, n)) {
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;"
                     :
                     : "l"(in + (tile + PREFETCH_TILES) * TILE_SIZE), "r"((uint)(TILE_SIZE * sizeof(T))));
    }
#endif
}

void load_rows(global const T* in, ulong tile, ulong n, T padding, Pack* rows) {
    prefetch_ahead(in, tile, n);
    global const T* const first = in + first_of_lane(tile);
    if (is_whole_tile(tile, n)) {
#pragma unroll
        for (uint row = 0; row < PACKS; ++row) {
            rows[row] = load_pack(first + row * ROW_SIZE);
        }
    } else {
        const int left = (long)n - (long)first_of_lane(tile);
#pragma unroll
        for (int k = 0; k < ITEMS; ++k) {
            rows[k / PACK_WIDTH].at[k % PACK_WIDTH] = ROW_OFFSET(k) < left ? first[ROW_OFFSET(k)] : padding;
        }
    }
}
