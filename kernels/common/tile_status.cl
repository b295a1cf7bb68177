// The status that each tile of a single-pass scan publishes for decoupled look-back (see look_back.cl).
//
// OpenCL 1.2 has no memory fence between groups, so a reader could see a flag before the value that it
// guards. Each 64-bit word therefore holds both: the state in its upper half and 32 bits of the sum in its
// lower half. A 64-bit sum takes two words, and is valid only when both show the same state. Only the tile's
// owner writes its status, and it writes each state once.
//
// A board is an array in global memory: a ticket counter in word 0, then the status of every tile. It must be
// zero when a launch starts. Clearing it with a separate command would take longer than a small scan, so
// there are two boards. Each launch uses one and clears the other, and the host swaps them.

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

// Returns the index of the next unclaimed tile. Tiles then start in order, however the groups are scheduled.
ulong take_ticket(Board board) {
    return atom_inc(board);
}

void clear_for_next_launch(Board next_board, ulong tiles) {
    for (ulong word = item_id(); word < 1 + tiles * STATUS_WORDS; word += item_count()) {
        next_board[word] = 0;
    }
}

void publish(Board board, ulong tile, uint state, Sum sum) {
#ifdef SILENT_TILE_PERIOD // Tests define this to make the wait for some tiles time out.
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

// Spins until the tile publishes a sum. Returns the state NOTHING_YET after SPIN_LIMIT attempts, because the
// tile's owner may be unable to run while this work-item spins.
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
