// Several 16-byte loads in flight per work-item keep the memory busy, and the lanes of a wave add their
// registers directly, so only one value per wave goes through local memory.
// What is left is the time that it takes to read the input.

#include "common/pack.cl"
#include "common/wave.cl"
#include "reduce/finish.cl"

KERNEL void reduce(global const T* in, ulong n, global Sum* partials, ulong count) {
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
}
