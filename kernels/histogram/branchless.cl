// Two savings on `coarsened`, for bins that all fit in local memory. A value outside the range goes to a
// spare bin that nobody reads, so counting needs no branch. That matters for small elements, where the
// instructions are the limit and not the memory.
//
// And with NVIDIA's PTX, no command has to clear the output first. The groups merge into `totals`, which is
// zero between launches. The last group to finish moves them to the output, and leaves zeros behind.

#include "common/last_group.cl"
#include "common/pack.cl"
#include "histogram/local_bins.cl"

#define SPARE_BIN BINS

void count_without_branch(T value, global const T* edges, local uint* bins) {
    atomic_inc(&bins[OWN_SLOT(is_counted(value) ? bin_of(value, edges) : SPARE_BIN)]);
    TRACE_ACTIVE();
}

KERNEL void histogram(global const T* in, ulong n, global uint* counts, global const T* edges,
                      global uint* totals, global uint* arrivals) {
    local uint bins[LOCAL_SLOTS + COPIES];
    for (uint copy = local_id(); copy < COPIES; copy += GROUP_SIZE) {
        bins[SPARE_BIN * COPIES + copy] = 0;
    }
    clear_local_bins(bins);
    FOR_EACH_TILE(first, n) {
        if (first + TILE_SIZE <= n) {
            Pack packs[PACKS];
            load_packs(in + first, packs);
#pragma unroll
            for (uint k = 0; k < ITEMS; ++k) {
                count_without_branch(packs[k / PACK_WIDTH].at[k % PACK_WIDTH], edges, bins);
            }
        } else {
            for (ulong i = first + local_id(); i < n; i += GROUP_SIZE) {
                count_without_branch(in[i], edges, bins);
            }
        }
    }
#if WAVES_IN_PTX
    merge_local_bins(bins, totals);
    local uint is_last;
    if (is_last_group(arrivals, &is_last)) {
        for (uint word = local_id(); word < BINS * COUNT_BYTES / 4; word += GROUP_SIZE) {
            counts[word] = atomic_xchg(&totals[word], 0);
        }
    }
#else
    merge_local_bins(bins, counts);
#endif
}
