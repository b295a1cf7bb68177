// What the tiles of a single-pass scan tell each other.
//
// OpenCL 1.2 cannot order a flag after a payload between groups, so each 64-bit word carries both: the state
// in its upper half and 32 bits of the sum in its lower half. A 64-bit sum takes two words, and counts only
// when both show the same state. Only a tile's owner writes its status, and each state once.
//
// Word 0 of a board hands out tickets. There are two boards, which the host swaps after every launch. Each
// launch clears the other one as it goes, since a separate command would cost more than a small scan.

#include "common/indexing.cl"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

#define NOTHING_YET 0
#define TILE_TOTAL 1  // the sum of this tile alone
#define GRAND_TOTAL 2 // the sum of this tile and all before it

#define STATUS_WORDS (SUM_BYTES / 4)

typedef volatile global ulong* Board;

typedef struct {
    uint state;
    Sum sum;
} TileStatus;

// On NVIDIA an aligned volatile access is atomic already, and cheaper than a read-modify-write.
#if WAVES_IN_PTX
#define READ_WORD(word) (*(word))
#define WRITE_WORD(word, value) (*(word) = (value))
#else
#define READ_WORD(word) atom_add(word, 0)
#define WRITE_WORD(word, value) atom_xchg(word, value)
#endif

// Tiles taken by ticket start in order, whatever order the device gives the groups.
ulong take_ticket(Board board) {
    return atom_inc(board);
}

void clear_for_next_launch(Board next_board, ulong tiles) {
    for (ulong word = item_id(); word < 1 + tiles * STATUS_WORDS; word += item_count()) {
        next_board[word] = 0;
    }
}

void publish(Board board, ulong tile, uint state, Sum sum) {
#ifdef SILENT_TILE_PERIOD // Tests set this to force the others to wait in vain.
    if (tile % SILENT_TILE_PERIOD == 0) {
        return;
    }
#endif
    const Board words = board + 1 + tile * STATUS_WORDS;
#if STATUS_WORDS == 1
    WRITE_WORD(words, upsample(state, as_uint(sum)));
#else
    WRITE_WORD(words, upsample(state, as_uint2(sum).x));
    WRITE_WORD(words + 1, upsample(state, as_uint2(sum).y));
#endif
}

// Gives up after SPIN_LIMIT reads: nothing promises that the tile's owner runs while this work-item spins.
TileStatus wait_for_tile(Board board, ulong tile) {
    const Board words = board + 1 + tile * STATUS_WORDS;
    TileStatus status = {NOTHING_YET, 0};
    for (uint spin = 0; spin < SPIN_LIMIT && status.state == NOTHING_YET; ++spin) {
        const ulong low = READ_WORD(words);
#if STATUS_WORDS == 1
        status.state = low >> 32;
        status.sum = PASTE(as_, Sum)((uint)low);
#else
        const ulong high = READ_WORD(words + 1);
        if (low >> 32 == high >> 32) {
            status.state = low >> 32;
            status.sum = PASTE(as_, Sum)((uint2)((uint)low, (uint)high));
        }
#endif
    }
    return status;
}
