// Vectorised access: each work-item loads or stores 16 bytes with one instruction. A GPU reaches its full
// bandwidth only with enough bytes in flight, and 4 bytes per resident work-item are too few.
//
// APPLY(x) is the case's operation: it squares, halves or copies x.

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
