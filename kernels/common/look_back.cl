// Decoupled look-back (Merrill and Garland, 2016): a tile learns the sum of all tiles before it by adding
// their published totals, newest first, until it meets a grand total. If a tile stays silent for too long,
// the waiting group adds that tile up itself, so the scan ends even where groups run one after another.
//
// The including file defines `Sum contribution(T)`: what one element adds to the sum.

#include "common/tile_status.cl"
#include "common/wave.cl"

typedef struct {
    WaveScratch waves;
    ulong ticket;
    uint last_state[WAVES];
    uint tiles_covered[WAVES];
} LookBackScratch;

ulong next_tile_by_ticket(Board board, local LookBackScratch* scratch) {
    if (local_id() == 0) {
        scratch->ticket = take_ticket(board);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const ulong tile = scratch->ticket;
    barrier(CLK_LOCAL_MEM_FENCE);
    return tile;
}

// With a group for every tile, a device that starts its groups in order can skip the ticket's round trip.
#if GROUP_PER_TILE
#define FOR_EACH_CLAIMED_TILE(tile, n, board, scratch)                                                       \
    for (ulong tile = group_id(), once = 1; once && tile * TILE_SIZE < (n); once = 0)
#else
#define FOR_EACH_CLAIMED_TILE(tile, n, board, scratch)                                                       \
    for (ulong tile = next_tile_by_ticket(board, scratch); tile * TILE_SIZE < (n);                           \
         tile = next_tile_by_ticket(board, scratch))
#endif

// This work-item's share of a silent tile. A tile that has a successor is whole.
Sum share_of_tile(global const T* in, ulong tile) {
    Sum share = 0;
#pragma unroll 1
    for (uint k = 0; k < ITEMS; ++k) {
        share += contribution(in[tile * TILE_SIZE + k * GROUP_SIZE + local_id()]);
    }
    return share;
}

// Call it from the whole group, after publishing the tile's own total. Publishes the grand total.
Sum sum_of_earlier_tiles(global const T* in, Board board, ulong tile, Sum tile_total,
                         local LookBackScratch* scratch) {
    Sum before = 0;
    long oldest = tile; // `before` covers the tiles from this one on
    uint state = TILE_TOTAL;
    while (state != GRAND_TOTAL) {
        // Each work-item watches one tile, and each wave adds them up to its first that ends the chain.
        const long watched = oldest - 1 - local_id();
        TileStatus seen = {GRAND_TOTAL, 0};
        if (watched >= 0 && wave_id() < LOOKING_WAVES) {
            seen = wait_for_tile(board, watched);
        }
        const bool ends_chain = seen.state != TILE_TOTAL || lane_id() == WAVE_SIZE - 1;
        uint ends;
        const bool is_covered = wave_rank(ends_chain, &ends, &scratch->waves) == 0;
        const Sum covered = wave_sum(is_covered ? seen.sum : 0, &scratch->waves);
        if (is_covered && ends_chain) {
            scratch->waves.of_wave[wave_id()] = covered;
            scratch->last_state[wave_id()] = seen.state;
            scratch->tiles_covered[wave_id()] = lane_id() + 1;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        state = TILE_TOTAL;
        for (uint wave = 0; wave < LOOKING_WAVES && state == TILE_TOTAL; ++wave) {
            before += scratch->waves.of_wave[wave];
            oldest -= scratch->tiles_covered[wave];
            state = scratch->last_state[wave];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        if (state == NOTHING_YET) {
            before += group_sum_by_waves(share_of_tile(in, oldest), &scratch->waves);
        }
    }
    if (local_id() == 0) {
        publish(board, tile, GRAND_TOTAL, before + tile_total);
    }
    return before;
}
