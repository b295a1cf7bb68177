// Each work-item moves 16 bytes with one instruction. A GPU reaches its memory's full rate only with enough
// bytes in flight, and four-byte loads from every resident work-item are too few.
//
// The host defines APPLY(x): the square of x, half of it, or x itself.

#include "common/pack.cl"

KERNEL void transform(global const T* in, global T* out, ulong n) {
    FOR_EACH_TILE(first, n) {
        if (first + TILE_SIZE <= n) {
            Pack packs[PACKS];
            load_packs(in + first, packs);
#pragma unroll
            for (uint k = 0; k < PACKS; ++k) {
#pragma unroll
                for (uint j = 0; j < PACK_WIDTH; ++j) {
                    packs[k].at[j] = APPLY(packs[k].at[j]);
                }
                store_pack(out + first + (k * GROUP_SIZE + local_id()) * PACK_WIDTH, packs[k]);
            }
        } else {
            for (ulong i = first + local_id(); i < n; i += GROUP_SIZE) {
                out[i] = APPLY(in[i]);
            }
        }
    }
}
