// Vectorised loads and stores. A pack is PACK_WIDTH consecutive elements, up to 16 bytes, that one
// instruction moves, like a float4. The host picks a width that divides ITEMS, so every pack is aligned.

#include "common/indexing.cl"

#define PACKS (ITEMS / PACK_WIDTH)

#if PACK_WIDTH == 1
#define PACKED(type) type
#else
#define PACKED(type) PASTE(type, PACK_WIDTH)
#endif

typedef union {
    PACKED(T) whole;
    T at[PACK_WIDTH];
} Pack;

Pack load_pack(global const T* first) {
    Pack pack;
    pack.whole = *(global const PACKED(T)*)first;
    return pack;
}

void store_pack(global T* first, Pack pack) {
    *(global PACKED(T)*)first = pack.whole;
}

// Loads this work-item's packs from a full tile. Issuing all loads before any is used overlaps their latency.
void load_packs(global const T* tile, Pack* packs) {
#pragma unroll
    for (uint k = 0; k < PACKS; ++k) {
        // Mesa 25 loses the values if the whole union is assigned.
        packs[k].whole = load_pack(tile + (k * GROUP_SIZE + local_id()) * PACK_WIDTH).whole;
    }
}
