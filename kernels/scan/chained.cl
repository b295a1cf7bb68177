// For CPUs: a work-item sums a block, which also brings it into the core's cache. It gets the block's offset
// by decoupled look-back, then scans the cached block in 16-wide vectors. Main memory is read once and
// written once.

#include "common/plain_terms.cl"

#include "common/block_chain.cl"

// Moves every lane `distance` places up, and fills the gap with zeros. The compiler makes it one shuffle.
Sum16 shifted(Sum16 lanes, uint distance) {
    union {
        Sum16 whole;
        Sum at[16];
    } from = {lanes}, to;
#pragma unroll
    for (uint lane = 0; lane < 16; ++lane) {
        to.at[lane] = lane >= distance ? from.at[lane - distance] : 0;
    }
    return to.whole;
}

// A Hillis-Steele scan within one vector: 16 lanes take four steps.
Sum16 inclusive_sums(Sum16 v) {
    v += shifted(v, 1);
    v += shifted(v, 2);
    v += shifted(v, 4);
    return v + shifted(v, 8);
}

void scan_block(global const T* in, global Sum* out, ulong length, Sum before) {
    Sum16 within_block = 0;
    ulong i = 0;
    for (; i + 16 <= length; i += 16) {
        const Sum16 v = inclusive_sums(contributions(LOAD_16(T, in + i)));
        STREAM_16(Sum, out + i, before + (within_block + shifted(v, 1)));
        within_block += v.sf;
    }
    for (Sum sum = within_block.s0; i < length; ++i) {
        out[i] = before + sum;
        sum += in[i];
    }
}

KERNEL void scan(global const T* in, global Sum* out, ulong n, Board board, Board next_board) {
    clear_for_next_launch(next_board, divide_rounding_up(n, ITEMS));
    FOR_EACH_CLAIMED_BLOCK(block, n, board) {
        const ulong first = block * ITEMS;
        const ulong length = min((ulong)ITEMS, n - first);
        const Sum before = sum_of_earlier_blocks(in, board, block, block_sum(in + first, length));
        scan_block(in + first, out + first, length, before);
    }
}
