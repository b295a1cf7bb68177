// Decoupled look-back for a CPU. Each block belongs to one work-item, which does the look-back serially.
// look_back.cl explains the algorithm.

#include "common/block_sum.cl"
#include "common/tile_status.cl"

#define FOR_EACH_CLAIMED_BLOCK(block, n, board)                                                              \
    for (ulong block = take_ticket(board); block * ITEMS < (n); block = take_ticket(board))

// Cores of equal speed take their tickets in a fixed order. A core that prefetches this block while it writes
// its own keeps reads and writes in flight together, as a copy does.
ulong likely_next_block(ulong block, ulong n) {
    return (block + item_count() + 1) * ITEMS <= n ? block + item_count() : block;
}

// Starts loading 16 elements into the core's L2 cache. OpenCL's own prefetch() does nothing on PoCL.
void prefetch_16(global const T* first) {
#if defined(__clang__) && defined(__x86_64__)
    for (uint byte = 0; byte < 16 * T_BYTES; byte += 64) {
        __builtin_prefetch((const void*)((size_t)first + byte), 0, 2);
    }
#endif
}

// Returns the sum of all earlier blocks, and publishes this block's sums for the later ones. If an earlier
// block publishes nothing in time, its sum is computed here from the input.
Sum sum_of_earlier_blocks(global const T* in, Board board, ulong block, Sum block_total) {
    publish(board, block, TILE_TOTAL, block_total);
    Sum before = 0;
    TileStatus seen = {TILE_TOTAL, 0};
    for (ulong oldest = block; oldest > 0 && seen.state != GRAND_TOTAL; --oldest) {
        seen = wait_for_tile(board, oldest - 1);
        before += seen.state == NOTHING_YET ? block_sum(in + (oldest - 1) * ITEMS, ITEMS) : seen.sum;
    }
    publish(board, block, GRAND_TOTAL, before + block_total);
    return before;
}
