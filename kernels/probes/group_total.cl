// Reduces all that a group has read to one number, which the host checks. No load can then be left out, and
// yet the kernel writes next to nothing.

#include "common/indexing.cl"

// The most words that a work-item loads at once.
#define Pack PASTE(uint, PACK_WIDTH)

// A CPU can load faster than it can add to one sum, so there the loads take turns among several.
#define SUMS (GROUP_SIZE == 1 ? 4 : 1)

uint total_of(const Pack* sums) {
    Pack pack = 0;
#pragma unroll
    for (uint k = 0; k < SUMS; ++k) {
        pack += sums[k];
    }
#if PACK_WIDTH == 16
    const uint4 four = pack.s0123 + pack.s4567 + pack.s89ab + pack.scdef;
#else
    const uint4 four = pack;
#endif
    return four.x + four.y + four.z + four.w;
}

// All work-items of the group must call this. `total` is one word of local memory.
void write_group_total(uint own, local uint* total, global uint* totals) {
    if (local_id() == 0) {
        *total = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(total, own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (local_id() == 0) {
        totals[group_id()] = *total;
    }
}
