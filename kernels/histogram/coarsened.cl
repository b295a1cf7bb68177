// Only as many groups as the device runs at once, each striding over the data with several 16-byte loads in
// flight. Clearing and merging the local bins now happens a few hundred times in all, and the atomics hide
// behind the loads.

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
