// For CPUs: a work-item sums a block, which also brings it into the core's cache. It gets the block's offset
// by decoupled look-back, then scans the cached block in 16-wide vectors. Main memory is read once and
// written once.

#include "common/plain_terms.cl"

#include "common/block_chain.cl"

// Moves every lane `distance` places up, and fills the gap with the top lanes of the vector before it, which
// `previous` remembers. The compiler makes it one shuffle.
Sum16 shifted(Sum16 lanes, uint distance, Sum16* previous) {
    union {
        Sum16 whole;
        Sum at[16];
    } low = {*previous}, high = {lanes}, to;
#pragma unroll
    for (uint lane = 0; lane < 16; ++lane) {
        to.at[lane] = lane < distance ? low.at[16 + lane - distance] : high.at[lane - distance];
    }
    *previous = lanes;
    return to.whole;
}

// Each output is the one 16 places earlier plus the 16 elements between them. The steps of a Hillis-Steele
// scan give every lane the sum of that window, by doubling its length four times.
void scan_block(global const T* in, global Sum* out, ulong length, Sum before, global const T* next_in) {
    Sum16 previous[5] = {0, 0, 0, 0, 0};
    Sum16 within_block = 0;
    ulong i = 0;
    for (; i + 16 <= length; i += 16) {
        prefetch_16(next_in + i);
        Sum16 window = shifted(contributions(LOAD_16(T, in + i)), 1, &previous[0]);
        window += shifted(window, 1, &previous[1]);
        window += shifted(window, 2, &previous[2]);
        window += shifted(window, 4, &previous[3]);
        window += shifted(window, 8, &previous[4]);
        within_block += window;
        STREAM_16(Sum, out + i, before + within_block);
    }
    for (Sum sum = within_block.sf + previous[0].sf; i < length; ++i) {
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
        scan_block(in + first, out + first, length, before, in + likely_next_block(block, n) * ITEMS);
    }
}
