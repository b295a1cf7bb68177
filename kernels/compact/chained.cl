// For CPUs: a work-item counts the kept elements of a block, which also brings it into the core's cache. It
// gets the block's offset by decoupled look-back, then copies the kept elements out. The copy is branchless,
// because a branch that keeps a random half of the elements is mispredicted half of the time.

#include "compact/predicate.cl"

#include "common/block_chain.cl"

// Compacts a vector at a time with AVX-512 or AVX2, and advances `in` and `out`. Each store writes a full
// vector, so the loop stops when less than that is left before `out_end`.
void compress_vectors(global const T** in, global T** out, global const T* out_end) {
#if defined(__AVX512F__) && T_BYTES == 4 && !KEEPS_ALL
    while (*out + 16 <= out_end) {
        const T16 values = LOAD_16(T, *in);
        const ushort mask = __builtin_ia32_cmpd512_mask(values < LIMIT, (int16)0, 4 /* not equal */, 0xffff);
        vstore16(__builtin_ia32_compresssi512_mask(as_int16(values), (int16)0, mask), 0, (global int*)*out);
        *in += 16;
        *out += __builtin_popcount(mask);
    }
#elif defined(__AVX2__) && defined(__BMI2__) && T_BYTES == 4 && !KEEPS_ALL
    while (*out + 8 <= out_end) {
        const PASTE(T, 8) values = vload8(0, *in);
        const uint mask = __builtin_ia32_movmskps256(as_float8(values < LIMIT));
        // AVX2 has no compress instruction, so build a permutation. pdep widens each mask bit to a byte, and
        // pext uses those bytes to gather the indices of the kept lanes.
        const ulong lanes = __builtin_ia32_pext_di(0x0706050403020100,
                                                   __builtin_ia32_pdep_di(mask, 0x0101010101010101) * 255);
        vstore8(__builtin_ia32_permvarsi256(as_int8(values), convert_int8(as_uchar8(lanes))), 0,
                (global int*)*out);
        *in += 8;
        *out += __builtin_popcount(mask);
    }
#endif
}

// Every element is stored, but `out` advances only past a kept one, so the next store overwrites a rejected
// one. The loop ends at the last kept element, so it never writes into the next block's output.
void compact_block(global const T* in, global T* out, global const T* out_end) {
    compress_vectors(&in, &out, out_end);
    while (out < out_end) {
        const T value = *in++;
        *out = value;
        out += is_kept(value);
    }
}

KERNEL void compact(global const T* in, global T* out, global ulong* count, ulong n, Board board,
                    Board next_board) {
    clear_for_next_launch(next_board, divide_rounding_up(n, ITEMS));
    FOR_EACH_CLAIMED_BLOCK(block, n, board) {
        const ulong first = block * ITEMS;
        const Sum kept = block_sum(in + first, min((ulong)ITEMS, n - first));
        const Sum before = sum_of_earlier_blocks(in, board, block, kept);
        compact_block(in + first, out + before, out + before + kept);
        if (first + ITEMS >= n) {
            *count = before + kept;
        }
    }
}
