// Decoupled look-back for a CPU, where one work-item owns a block and looks back alone. See look_back.cl.

#include "common/block_sum.cl"
#include "common/tile_status.cl"

#define FOR_EACH_CLAIMED_BLOCK(block, n, board)                                                              \
    for (ulong block = take_ticket(board); block * ITEMS < (n); block = take_ticket(board))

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
