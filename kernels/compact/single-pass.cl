// One launch that reads the input once. A group holds a large tile in registers, publishes how much it
// keeps, and looks back at earlier tiles for its offset. A ballot gives each lane its place, so a wave
// writes what it keeps of a row to neighbouring addresses.

#include "compact/predicate.cl"

#include "common/look_back.cl"

// A wave owns ITEMS rows of neighbouring elements, and a lane one element in each row.
// Past the end it reads LIMIT, which is never kept.
void load_rows(global const T* in, ulong first, ulong n, bool is_whole_tile, T* rows) {
    if (is_whole_tile) {
#pragma unroll
        for (uint row = 0; row < ITEMS; ++row) {
            rows[row] = (in + first)[row * WAVE_SIZE];
        }
    } else {
        const int left = (long)n - (long)first;
#pragma unroll
        for (int row = 0; row < ITEMS; ++row) {
            rows[row] = row * WAVE_SIZE < left ? (in + first)[row * WAVE_SIZE] : LIMIT;
        }
    }
}

KERNEL void compact(global const T* in, global T* out, global ulong* count, ulong n, Board board) {
    local LookBackScratch scratch;
    FOR_EACH_CLAIMED_TILE(tile, n, board, &scratch) {
        const ulong first = tile * TILE_SIZE + wave_id() * WAVE_SIZE * ITEMS + lane_id();
        T rows[ITEMS];
        load_rows(in, first, n, (tile + 1) * TILE_SIZE <= n, rows);
#define KEEPS(row) (KEEPS_ALL ? first + (row) * WAVE_SIZE < n : is_kept(rows[row]))

        uint own = 0;
#pragma unroll
        for (uint row = 0; row < ITEMS; ++row) {
            own += KEEPS(row);
        }
        Sum tile_total;
        const Sum earlier_waves = sum_of_earlier_waves(own, &tile_total, &scratch.waves);
        if (local_id() == 0) {
            publish(board, tile, TILE_TOTAL, tile_total);
        }
        const Sum earlier_tiles = sum_of_earlier_tiles(in, board, tile, tile_total, &scratch);

        global T* const wave_out = out + earlier_tiles + earlier_waves;
        uint written = 0;
#pragma unroll
        for (uint row = 0; row < ITEMS; ++row) {
            uint kept;
            const uint rank = wave_rank(KEEPS(row), &kept, &scratch.waves);
            if (KEEPS(row)) {
                wave_out[written + rank] = rows[row];
            }
            written += kept;
        }
        if (local_id() == 0 && (tile + 1) * TILE_SIZE >= n) {
            *count = earlier_tiles + tile_total;
        }
    }
}
