// Slicing, for more bins than fit in local memory. Atomics in global memory are about ten times as slow, so
// it pays to read the data several times instead. The bins are cut into SLICES slices that do fit. A team has
// one group for each slice, and all of them read the same tiles, each counting only the values in its own
// slice. They run at the same time, so most of those reads hit the L2 cache.

#include "common/pack.cl"
#include "histogram/binning.cl"

#define SLICE_BINS ((BINS + SLICES - 1) / SLICES)

void count_in_slice(T value, global const T* edges, uint first_bin, local uint* bins) {
    if (is_counted(value)) {
        const uint slot = bin_of(value, edges) - first_bin; // A bin before the slice wraps to a huge slot.
        if (slot < SLICE_BINS) {
            atomic_inc(&bins[slot]);
        }
    }
}

// Mesa 25's llvmpipe crashes on the private array unless this is inlined.
__attribute__((always_inline)) void count_tile(global const T* tile, ulong left, global const T* edges,
                                               uint first_bin, local uint* bins) {
    if (left >= TILE_SIZE) {
        Pack packs[PACKS];
        load_packs(tile, packs);
#pragma unroll
        for (uint k = 0; k < ITEMS; ++k) {
            count_in_slice(packs[k / PACK_WIDTH].at[k % PACK_WIDTH], edges, first_bin, bins);
        }
    } else {
        for (uint i = local_id(); i < left; i += GROUP_SIZE) {
            count_in_slice(tile[i], edges, first_bin, bins);
        }
    }
}

KERNEL void histogram(global const T* in, ulong n, global uint* counts, global const T* edges) {
    local uint bins[SLICE_BINS];
    // With too few groups for one team, each takes several slices in turn.
    const uint teams = max((uint)group_count() / SLICES, 1U);
    for (uint member = group_id(); member < teams * SLICES; member += group_count()) {
        const uint first_bin = member % SLICES * SLICE_BINS;
        for (uint slot = local_id(); slot < SLICE_BINS; slot += GROUP_SIZE) {
            bins[slot] = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (ulong first = member / SLICES * TILE_SIZE; first < n; first += teams * TILE_SIZE) {
            count_tile(in + first, n - first, edges, first_bin, bins);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        // A work-item merges the same slots that it clears, so the next slice needs no barrier before it.
        for (uint slot = local_id(); slot < SLICE_BINS; slot += GROUP_SIZE) {
            if (bins[slot] != 0) {
                add_to_bin(counts, first_bin + slot, bins[slot]);
            }
        }
    }
}
