// For CPUs: a work-item adds up a block, which pulls it into the core's cache, looks back for its offset,
// and scans the block from the cache in 16-wide vectors. Main memory is read once and written once.

#include "common/plain_terms.cl"

#include "common/block_chain.cl"

// Four shifted additions, as in Hillis-Steele, but within one register.
Sum16 inclusive_sums(Sum16 v) {
    const Sum16 zero = 0;
    v += (Sum16)(zero.s0, v.s012, v.s3456, v.s789abcde);
    v += (Sum16)(zero.s01, v.s01, v.s2345, v.s6789abcd);
    v += (Sum16)(zero.s0123, v.s0123, v.s456789ab);
    return v + (Sum16)(zero.lo, v.lo);
}

void scan_block(global const T* in, global Sum* out, ulong length, Sum before) {
    const Sum zero = 0;
    Sum16 within_block = 0;
    ulong i = 0;
    for (; i + 16 <= length; i += 16) {
        const Sum16 v = inclusive_sums(contributions(LOAD_16(T, in + i)));
        STREAM_16(Sum, out + i, before + (within_block + (Sum16)(zero, v.s012, v.s3456, v.s789abcde)));
        within_block += v.sf;
    }
    for (Sum sum = within_block.s0; i < length; ++i) {
        out[i] = before + sum;
        sum += in[i];
    }
}

KERNEL void scan(global const T* in, global Sum* out, ulong n, Board board) {
    FOR_EACH_CLAIMED_BLOCK(block, n, board) {
        const ulong first = block * ITEMS;
        const ulong length = min((ulong)ITEMS, n - first);
        const Sum before = sum_of_earlier_blocks(in, board, block, block_sum(in + first, length));
        scan_block(in + first, out + first, length, before);
    }
}
