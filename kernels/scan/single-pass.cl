// A single-pass scan with decoupled look-back. Like a copy, it reads and writes each element once. A group
// holds a tile in registers, publishes the tile's total, and gets its offset from the totals that earlier
// tiles have published. Tiles should be large, because each look-back costs a round trip to the L2 cache.

#include "common/plain_terms.cl"

#include "common/look_back.cl"
#include "common/rows.cl"

typedef union {
    PACKED(Sum) whole;
    Sum at[PACK_WIDTH];
} SumPack;

// An exclusive scan of the elements that this wave (warp) holds. common/rows.cl describes their layout.
void scan_rows(const Pack* rows, SumPack* sums, local WaveScratch* scratch) {
    Sum earlier_rows = 0;
#pragma unroll
    for (uint row = 0; row < PACKS; ++row) {
        Sum own = 0;
#pragma unroll
        for (uint j = 0; j < PACK_WIDTH; ++j) {
            sums[row].at[j] = own;
            own += rows[row].at[j];
        }
        Sum row_total;
        sums[row].whole += earlier_rows + wave_exclusive_sum(own, &row_total, scratch);
        earlier_rows += row_total;
    }
}

void store_rows(global Sum* out, ulong tile, ulong n, const SumPack* sums, Sum before) {
    global Sum* const first = out + first_of_lane(tile);
    if (is_whole_tile(tile, n)) {
#pragma unroll
        for (uint row = 0; row < PACKS; ++row) {
            *(global PACKED(Sum)*)(first + row * ROW_SIZE) = sums[row].whole + before;
        }
    } else {
        const int left = (long)n - (long)first_of_lane(tile);
#pragma unroll
        for (int k = 0; k < ITEMS; ++k) {
            if (ROW_OFFSET(k) < left) {
                first[ROW_OFFSET(k)] = sums[k / PACK_WIDTH].at[k % PACK_WIDTH] + before;
            }
        }
    }
}

KERNEL void scan(global const T* in, global Sum* out, ulong n, Board board, Board next_board) {
    local LookBackScratch scratch;
    clear_for_next_launch(next_board, divide_rounding_up(n, TILE_SIZE));
    FOR_EACH_CLAIMED_TILE(tile, n, board, &scratch) {
        Pack rows[PACKS];
        load_rows(in, tile, n, 0, rows);

        // Later tiles wait for this tile's total, so publish it before doing any other work.
        Sum own = 0;
#pragma unroll
        for (uint k = 0; k < ITEMS; ++k) {
            own += rows[k / PACK_WIDTH].at[k % PACK_WIDTH];
        }
        Sum tile_total;
        const Sum earlier_waves = sum_of_earlier_waves(own, &tile_total, &scratch.waves);
        publish_tile_total(board, tile, tile_total);

        SumPack sums[PACKS];
        scan_rows(rows, sums, &scratch.waves);
        const Sum earlier_tiles = sum_of_earlier_tiles(in, board, tile, tile_total, &scratch);
        store_rows(out, tile, n, sums, earlier_tiles + earlier_waves);
    }
}
