// One launch and two trips through memory, the same as a copy. A group holds a large tile in registers,
// publishes the tile's total, and looks back at the totals of earlier tiles for its offset.
// Large tiles matter most: each look-back costs a round trip to the shared cache.

#include "common/plain_terms.cl"

#include "common/look_back.cl"
#include "common/pack.cl"

typedef union {
    PACKED(Sum) whole;
    Sum at[PACK_WIDTH];
} SumPack;

// A wave owns PACKS rows of neighbouring elements, and a lane one pack in each row.
#define ROW_SIZE (WAVE_SIZE * PACK_WIDTH)

void load_rows(global const T* in, ulong first, ulong n, bool is_whole_tile, SumPack* rows) {
    if (is_whole_tile) {
#pragma unroll
        for (uint row = 0; row < PACKS; ++row) {
            const Pack pack = load_pack(in + first + row * ROW_SIZE);
            rows[row].whole = PASTE(convert_, PACKED(Sum))(pack.whole);
        }
    } else {
        const int left = (long)n - (long)first;
#pragma unroll
        for (int k = 0; k < ITEMS; ++k) {
            const int offset = k / PACK_WIDTH * ROW_SIZE + k % PACK_WIDTH;
            rows[k / PACK_WIDTH].at[k % PACK_WIDTH] = offset < left ? (in + first)[offset] : 0;
        }
    }
}

void store_rows(global Sum* out, ulong first, ulong n, bool is_whole_tile, const SumPack* rows, Sum before) {
    if (is_whole_tile) {
#pragma unroll
        for (uint row = 0; row < PACKS; ++row) {
            *(global PACKED(Sum)*)(out + first + row * ROW_SIZE) = rows[row].whole + before;
        }
    } else {
        const int left = (long)n - (long)first;
#pragma unroll
        for (int k = 0; k < ITEMS; ++k) {
            const int offset = k / PACK_WIDTH * ROW_SIZE + k % PACK_WIDTH;
            if (offset < left) {
                (out + first)[offset] = rows[k / PACK_WIDTH].at[k % PACK_WIDTH] + before;
            }
        }
    }
}

// Replaces each element by the sum of those before it in the wave's rows.
void scan_rows(SumPack* rows, local WaveScratch* scratch) {
    Sum earlier_rows = 0;
#pragma unroll
    for (uint row = 0; row < PACKS; ++row) {
        Sum own = 0;
#pragma unroll
        for (uint j = 0; j < PACK_WIDTH; ++j) {
            const Sum value = rows[row].at[j];
            rows[row].at[j] = own;
            own += value;
        }
        Sum row_total;
        rows[row].whole += earlier_rows + wave_exclusive_sum(own, &row_total, scratch);
        earlier_rows += row_total;
    }
}

KERNEL void scan(global const T* in, global Sum* out, ulong n, Board board) {
    local LookBackScratch scratch;
    FOR_EACH_CLAIMED_TILE(tile, n, board, &scratch) {
        const ulong first = tile * TILE_SIZE + wave_id() * WAVE_SIZE * ITEMS + lane_id() * PACK_WIDTH;
        const bool is_whole_tile = (tile + 1) * TILE_SIZE <= n;
        SumPack rows[PACKS];
        load_rows(in, first, n, is_whole_tile, rows);

        // Later tiles wait for the total, so it goes out before any other work.
        Sum own = 0;
#pragma unroll
        for (uint k = 0; k < ITEMS; ++k) {
            own += rows[k / PACK_WIDTH].at[k % PACK_WIDTH];
        }
        Sum tile_total;
        const Sum earlier_waves = sum_of_earlier_waves(own, &tile_total, &scratch.waves);
        if (local_id() == 0) {
            publish(board, tile, TILE_TOTAL, tile_total);
        }

        scan_rows(rows, &scratch.waves);
        const Sum earlier_tiles = sum_of_earlier_tiles(in, board, tile, tile_total, &scratch);
        store_rows(out, first, n, is_whole_tile, rows, earlier_tiles + earlier_waves);
    }
}
