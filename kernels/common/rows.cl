// How a single-pass kernel holds its tile: a wave owns PACKS rows of neighbouring elements, and each lane
// one pack of every row. A row is one coalesced load, and the order within a wave is row by row.

#include "common/pack.cl"
#include "common/wave.cl"

#define ROW_SIZE (WAVE_SIZE * PACK_WIDTH)

// Where this lane's k-th element lies, counted from its first.
#define ROW_OFFSET(k) ((k) / PACK_WIDTH * ROW_SIZE + (k) % PACK_WIDTH)

ulong first_of_lane(ulong tile) {
    return tile * TILE_SIZE + wave_id() * WAVE_SIZE * ITEMS + lane_id() * PACK_WIDTH;
}

bool is_whole_tile(ulong tile, ulong n) {
    return (tile + 1) * TILE_SIZE <= n;
}

// While a group waits for earlier tiles it has no loads in flight, and the memory idles. Asking the shared
// cache for a tile far ahead keeps the memory busy, and that tile's group then finds its data close by.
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
