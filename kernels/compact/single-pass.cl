// Single-pass compaction with decoupled look-back: one launch that reads the input once. A group counts the
// kept elements of its tile and publishes the count. It then gathers them in local memory, which gives
// earlier tiles time to publish theirs. Once it knows its offset, it writes them out with coalesced stores.

#include "compact/predicate.cl"

#include "common/look_back.cl"
#include "compact/tight_rows.cl"

#define LINE_SIZE (128 / sizeof(T))
#define FLAG_WORDS ((ITEMS + 31) / 32)
#define BATCH 4 // elements that a work-item reads from local memory before it writes any

// Sets bit k of `flags` if this work-item keeps its k-th element, and returns how many it keeps.
uint flag_kept(const TightPack* rows, uint* flags) {
#pragma unroll
    for (uint k = 0; k < ITEMS; ++k) {
        if (is_kept(element_of(rows[k / PACK_WIDTH], k % PACK_WIDTH))) {
            flags[k / 32] |= 1U << (k % 32);
        }
    }
    uint count = 0;
#pragma unroll
    for (uint word = 0; word < FLAG_WORDS; ++word) {
#if WAVES_IN_PTX // This hides where the bits came from, or the compiler would keep each one in a register.
        asm volatile("" : "+r"(flags[word]));
#endif
        count += popcount(flags[word]);
    }
    return count;
}

void gather_kept(const TightPack* rows, const uint* flags, local T* wave_kept, local WaveScratch* scratch) {
#pragma unroll
    for (uint row = 0; row < PACKS; ++row) {
        const uint k = row * PACK_WIDTH;
        const uint row_flags = (flags[k / 32] >> (k % 32)) & ((1U << PACK_WIDTH) - 1);
        Sum row_count;
        local T* place = wave_kept + wave_exclusive_sum(popcount(row_flags), &row_count, scratch);
#pragma unroll
        for (uint j = 0; j < PACK_WIDTH; ++j) {
            if (row_flags & (1U << j)) {
                *place++ = element_of(rows[row], j);
            }
        }
        wave_kept += row_count;
    }
}

void write_kept(local const T* kept, uint count, global T* out, ulong offset) {
    // Rotate the work-items' indices so that the stores of each wave (warp) start at a cache line boundary.
    const uint rotation = offset % LINE_SIZE % GROUP_SIZE;
    const uint first = (local_id() + GROUP_SIZE - rotation) % GROUP_SIZE;
    global T* const to = out + offset + first;
    local const T* const from = kept + first;
    const int left = (int)count - (int)first;
#pragma unroll
    for (int k = 0; k < ITEMS; k += BATCH) {
        if (k * GROUP_SIZE >= (int)count) {
            break;
        }
        // Without a condition, the reads overlap. Those past `count` stay within the tile, and are not used.
        T values[BATCH];
#pragma unroll
        for (int j = 0; j < BATCH && k + j < ITEMS; ++j) {
            values[j] = from[(k + j) * GROUP_SIZE];
        }
#pragma unroll
        for (int j = 0; j < BATCH && k + j < ITEMS; ++j) {
            if ((k + j) * GROUP_SIZE < left) {
                to[(k + j) * GROUP_SIZE] = values[j];
            }
        }
    }
}

KERNEL void compact(global const T* in, global T* out, global ulong* count, ulong n, Board board,
                    Board next_board) {
    local LookBackScratch scratch;
    local T kept[TILE_SIZE];
    clear_for_next_launch(next_board, divide_rounding_up(n, TILE_SIZE));
    FOR_EACH_CLAIMED_TILE(tile, n, board, &scratch) {
        TightPack rows[PACKS];
        load_tight_rows(in, tile, n, LIMIT, rows); // Padding with LIMIT makes is_kept() reject the padding.

        uint flags[FLAG_WORDS] = {0};
        const uint own = flag_kept(rows, flags);
        Sum tile_count;
        const uint earlier_waves = sum_of_earlier_waves(own, &tile_count, &scratch.waves);
        if (KEEPS_ALL) { // The padding was counted too, so use the tile's real length.
            tile_count = min(TILE_SIZE, n - tile * TILE_SIZE);
        }
        publish_tile_total(board, tile, tile_count);

        gather_kept(rows, flags, kept + earlier_waves, &scratch.waves);
        // The barriers in the look-back also make the writes to `kept` visible to the whole group.
        const Sum earlier_tiles = sum_of_earlier_tiles(in, board, tile, tile_count, &scratch);
        write_kept(kept, tile_count, out, earlier_tiles);
        if (local_id() == 0 && (tile + 1) * TILE_SIZE >= n) {
            *count = earlier_tiles + tile_count;
        }
    }
}
