// Aggregation, for skewed data, where many work-items hit the same bin and their atomics are serialised. Each
// work-item counts one frequent bin, `favourite`, in a register, and adds that count with a single atomic
// later. This gains nothing on hardware that already combines atomics to the same address within a wave
// (warp), as recent NVIDIA GPUs do.

#include "common/pack.cl"
#include "histogram/local_bins.cl"

KERNEL void histogram(global const T* in, ulong n, global uint* counts, global const T* edges) {
    local uint bins[LOCAL_SLOTS];
    clear_local_bins(bins);
    uint favourite = 0;
    uint held = 0;
    FOR_EACH_TILE(first, n) {
        if (first + TILE_SIZE <= n) {
            Pack packs[PACKS];
            load_packs(in + first, packs);
            if (held == 0 && is_counted(packs[0].at[0])) {
                favourite = bin_of(packs[0].at[0], edges);
            }
            uint hits = 0;
#pragma unroll
            for (uint k = 0; k < ITEMS; ++k) {
                const T value = packs[k / PACK_WIDTH].at[k % PACK_WIDTH];
                if (is_counted(value) && bin_of(value, edges) == favourite) {
                    ++hits;
                } else {
                    count_value(value, edges, bins, counts);
                }
            }
            held += hits;
            // The favourite has become rare. Flush its count, so that the next tile picks a new one.
            if (hits <= ITEMS / 8) {
                add_to_group_bin(favourite, held, bins, counts);
                held = 0;
            }
        } else {
            for (ulong i = first + local_id(); i < n; i += GROUP_SIZE) {
                count_value(in[i], edges, bins, counts);
            }
        }
    }
    add_to_group_bin(favourite, held, bins, counts);
    merge_local_bins(bins, counts);
}
