// A pack is PACK_WIDTH neighbouring elements that one instruction loads or stores: up to 16 bytes.
// The host picks a width that divides ITEMS, so every pack of a tile is aligned.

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

// The packs of this work-item in a whole tile. All the loads are in flight before the first one is used.
void load_packs(global const T* tile, Pack* packs) {
#pragma unroll
    for (uint k = 0; k < PACKS; ++k) {
        packs[k] = load_pack(tile + (k * GROUP_SIZE + local_id()) * PACK_WIDTH);
    }
}
