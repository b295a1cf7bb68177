// Each work-item keeps several 16-byte loads in flight to saturate the memory. Each wave (a warp in CUDA)
// then sums its lanes' registers, with shuffles where the device has them, so only one value per wave goes
// through local memory. On large inputs, the only limit left is the memory bandwidth.

#include "common/last_group.cl"
#include "common/pack.cl"
#include "common/wave.cl"
#include "reduce/finish.cl"

KERNEL void reduce(global const T* in, ulong n, volatile global Sum* partials, ulong count, global Sum* out,
                   global uint* arrivals) {
    local WaveScratch scratch;
    RunningSum sum = {0, 0};
    FOR_EACH_TILE(first, n) {
        Sum step = 0;
        if (first + TILE_SIZE <= n) {
            Pack packs[PACKS];
            load_packs(in + first, packs);
#pragma unroll
            for (uint k = 0; k < ITEMS; ++k) {
                step += packs[k / PACK_WIDTH].at[k % PACK_WIDTH];
            }
        } else {
            for (ulong i = first + local_id(); i < n; i += GROUP_SIZE) {
                step += in[i];
            }
        }
        accumulate(&sum, step);
    }
    const Sum total = group_sum_by_waves(sum.value, &scratch);
    if (local_id() == 0 && group_id() < count) {
        partials[group_id()] = total;
    }
#if WAVES_IN_PTX
    // The last group to finish adds up the partial sums, which saves a launch.
    local uint is_last;
    if (is_last_group(arrivals, &is_last)) {
        RunningSum all = {0, 0};
        for (ulong i = local_id(); i < count; i += GROUP_SIZE) {
            accumulate(&all, partials[i]);
        }
        const Sum result = group_sum_by_waves(all.value, &scratch);
        if (local_id() == 0) {
            *out = result;
        }
    }
#endif
}
