// Single-pass compaction with decoupled look-back: one launch that reads the input once. A group counts the
// kept elements of its tile and publishes the count. It then gathers them in local memory, which gives
// earlier tiles time to publish theirs. Once it knows its offset, it writes them out with coalesced stores.

#include "compact/predicate.cl"

#include "common/look_back.cl"
#include "common/rows.cl"

#define LINE_SIZE (128 / sizeof(T))

uint kept_in(Pack pack) {
    uint count = 0;
#pragma unroll
    for (uint j = 0; j < PACK_WIDTH; ++j) {
        count += is_kept(pack.at[j]);
    }
    return count;
}

void pack_kept(const Pack* rows, local T* wave_kept, local WaveScratch* scratch) {
#pragma unroll
    for (uint row = 0; row < PACKS; ++row) {
        Sum row_count;
        local T* place = wave_kept + wave_exclusive_sum(kept_in(rows[row]), &row_count, scratch);
#pragma unroll
        for (uint j = 0; j < PACK_WIDTH; ++j) {
            if (is_kept(rows[row].at[j])) {
                *place++ = rows[row].at[j];
            }
        }
        wave_kept += row_count;
    }
}

void write_kept(local const T* kept, uint count, global T* out, ulong offset) {
    // Rotate the work-items' indices so that the stores of each wave (warp) start at a cache line boundary.
    const uint rotation = offset % LINE_SIZE % GROUP_SIZE;
#pragma unroll 8
    for (uint i = (local_id() + GROUP_SIZE - rotation) % GROUP_SIZE; i < count; i += GROUP_SIZE) {
        (out + offset)[i] = kept[i];
    }
}

KERNEL void compact(global const T* in, global T* out, global ulong* count, ulong n, Board board,
                    Board next_board) {
    local LookBackScratch scratch;
    local T kept[TILE_SIZE];
    clear_for_next_launch(next_board, divide_rounding_up(n, TILE_SIZE));
    FOR_EACH_CLAIMED_TILE(tile, n, board, &scratch) {
        Pack rows[PACKS];
        load_rows(in, tile, n, LIMIT, rows); // Padding with LIMIT makes is_kept() reject the padding.

        uint own = 0;
#pragma unroll
        for (uint row = 0; row < PACKS; ++row) {
            own += kept_in(rows[row]);
        }
        Sum tile_count;
        const uint earlier_waves = sum_of_earlier_waves(own, &tile_count, &scratch.waves);
        if (KEEPS_ALL) { // The padding was counted too, so use the tile's real length.
            tile_count = min(TILE_SIZE, n - tile * TILE_SIZE);
        }
        if (local_id() == 0) {
            publish(board, tile, TILE_TOTAL, tile_count);
        }

        pack_kept(rows, kept + earlier_waves, &scratch.waves);
        // The barriers in the look-back also make the writes to `kept` visible to the whole group.
        const Sum earlier_tiles = sum_of_earlier_tiles(in, board, tile, tile_count, &scratch);
        write_kept(kept, tile_count, out, earlier_tiles);
        if (local_id() == 0 && (tile + 1) * TILE_SIZE >= n) {
            *count = earlier_tiles + tile_count;
        }
    }
}
