// Thread coarsening: the host launches only a few groups per compute unit. Each covers the data in a
// grid-stride loop, with several 16-byte loads in flight per work-item. With fewer groups, far less time goes
// into clearing and merging local bins, and the atomics overlap with the loads.

#include "common/pack.cl"
#include "histogram/local_bins.cl"

KERNEL void histogram(global const T* in, ulong n, global uint* counts, global const T* edges) {
    local uint bins[LOCAL_SLOTS];
    clear_local_bins(bins);
    FOR_EACH_TILE(first, n) {
        if (first + TILE_SIZE <= n) {
            Pack packs[PACKS];
            load_packs(in + first, packs);
#pragma unroll
            for (uint k = 0; k < ITEMS; ++k) {
                count_value(packs[k / PACK_WIDTH].at[k % PACK_WIDTH], edges, bins, counts);
            }
        } else {
            for (ulong i = first + local_id(); i < n; i += GROUP_SIZE) {
                count_value(in[i], edges, bins, counts);
            }
        }
    }
    merge_local_bins(bins, counts);
}
