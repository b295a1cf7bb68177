// Decoupled look-back (Merrill and Garland, 2016) gives each tile the sum of all earlier tiles within one
// launch. A group first publishes the total of its own tile. It then walks back over the earlier tiles and
// adds up their totals until it finds a grand total (an inclusive prefix), which covers all the rest.
//
// OpenCL does not guarantee that one group makes progress while another waits. If a tile publishes nothing in
// time, the waiting group sums that tile from the input itself, so the scan cannot deadlock.
//
// The including file defines `Sum contribution(T)`, which returns what one element adds to the sum.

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

// If every tile has its own group and the device starts groups in order, the group's id can serve as the
// tile's index. That saves the atomic operation for a ticket.
#if GROUP_PER_TILE
#define FOR_EACH_CLAIMED_TILE(tile, n, board, scratch)                                                       \
    for (ulong tile = group_id(), once = 1; once && tile * TILE_SIZE < (n); once = 0)
#else
#define FOR_EACH_CLAIMED_TILE(tile, n, board, scratch)                                                       \
    for (ulong tile = next_tile_by_ticket(board, scratch); tile * TILE_SIZE < (n);                           \
         tile = next_tile_by_ticket(board, scratch))
#endif

// Later tiles wait for this total. NVIDIA's assembler does not know that, and would move hundreds of
// instructions ahead of the store. It moves nothing past `pmevent`, which only signals to a profiler.
void publish_tile_total(Board board, ulong tile, Sum total) {
    if (local_id() == 0) {
        publish(board, tile, TILE_TOTAL, total);
    }
#if WAVES_IN_PTX
    asm volatile("pmevent 0;");
#endif
}

// This work-item's part of the sum of a tile that has published nothing. No bounds check is needed, because
// only the last tile can be partial, and no group looks back at that one.
Sum share_of_tile(global const T* in, ulong tile) {
    Sum share = 0;
#pragma unroll 1
    for (uint k = 0; k < ITEMS; ++k) {
        share += contribution(in[tile * TILE_SIZE + k * GROUP_SIZE + local_id()]);
    }
    return share;
}

// Returns the sum of all earlier tiles, and publishes this tile's grand total. The whole group must call it,
// after publishing the tile's own total.
Sum sum_of_earlier_tiles(global const T* in, Board board, ulong tile, Sum tile_total,
                         local LookBackScratch* scratch) {
    Sum before = 0;
    long oldest = tile; // `before` is the sum of the tiles from `oldest` to `tile - 1`.
    uint state = TILE_TOTAL;
    while (state != GRAND_TOTAL) {
        // Each lane polls one earlier tile, the nearest in lane 0. A wave sums its lanes' results up to and
        // including the first that is a grand total or is still missing.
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
        // Combine the waves' results, nearest tiles first.
        for (uint wave = 0; wave < LOOKING_WAVES && state == TILE_TOTAL; ++wave) {
            before += scratch->waves.of_wave[wave];
            oldest -= scratch->tiles_covered[wave];
            state = scratch->last_state[wave];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // The wait for tile `oldest` timed out, so compute its total here.
        if (state == NOTHING_YET) {
            before += group_sum_by_waves(share_of_tile(in, oldest), &scratch->waves);
        }
    }
    if (local_id() == 0) {
        publish(board, tile, GRAND_TOTAL, before + tile_total);
    }
    return before;
}
