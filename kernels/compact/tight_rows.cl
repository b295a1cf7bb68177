// Rows (see common/rows.cl) that take as few registers as their bytes need. NVIDIA's compiler gives each
// element of a Pack a register of its own, so a tile of bytes would take four times its size, and few groups
// would fit on a compute unit. Small elements therefore stay packed in 32-bit words.

#include "common/rows.cl"

#if T_BYTES < 4 && T_BYTES * PACK_WIDTH == 16 && defined(__ENDIAN_LITTLE__)

#define PER_WORD (4 / T_BYTES)

typedef struct {
    uint words[4];
} TightPack;

T element_of(TightPack pack, uint j) {
    return pack.words[j / PER_WORD] >> (j % PER_WORD * 8 * T_BYTES);
}

TightPack tight_pack(uint4 words) {
    const TightPack pack = {{words.x, words.y, words.z, words.w}};
    return pack;
}

void load_tight_rows(global const T* in, ulong tile, ulong n, T padding, TightPack* rows) {
    if (is_whole_tile(tile, n)) {
        prefetch_ahead(in, tile, n);
#pragma unroll
        for (uint row = 0; row < PACKS; ++row) {
            rows[row] = tight_pack(*(global const uint4*)(in + first_of_lane(tile) + row * ROW_SIZE));
        }
    } else {
        Pack padded[PACKS];
        load_rows(in, tile, n, padding, padded);
#pragma unroll
        for (uint row = 0; row < PACKS; ++row) {
            rows[row] = tight_pack(as_uint4(padded[row].whole));
        }
    }
}

#else

typedef Pack TightPack;

T element_of(TightPack pack, uint j) {
    return pack.at[j];
}

#define load_tight_rows load_rows

#endif
