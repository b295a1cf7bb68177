// Each work-item keeps several 16-byte loads in flight to saturate the memory. Each wave (a warp in CUDA)
// then sums its lanes' registers, with shuffles where the device has them, so only one value per wave goes
// through local memory. On large inputs, the only limit left is the memory bandwidth.

#include "common/pack.cl"
#include "common/wave.cl"
#include "reduce/finish.cl"

#if WAVES_IN_PTX
// The last group to finish adds up the partial sums, which saves a launch. This needs a device-wide fence
// (CUDA's __threadfence), which PTX has and OpenCL 1.2 lacks. That group resets `arrivals` for the next run.
void finish_if_last(volatile global Sum* partials, ulong count, global Sum* out,
                    volatile global uint* arrivals, local uint* is_last, local WaveScratch* scratch) {
    if (local_id() == 0) {
        asm volatile("membar.gl;" ::: "memory");
        *is_last = atomic_inc(arrivals) == group_count() - 1;
        asm volatile("membar.gl;" ::: "memory");
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (*is_last) {
        RunningSum sum = {0, 0};
        for (ulong i = local_id(); i < count; i += GROUP_SIZE) {
            accumulate(&sum, partials[i]);
        }
        const Sum total = group_sum_by_waves(sum.value, scratch);
        if (local_id() == 0) {
            *out = total;
            *arrivals = 0;
        }
    }
}
#endif

KERNEL void reduce(global const T* in, ulong n, global Sum* partials, ulong count, global Sum* out,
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
    local uint is_last;
    finish_if_last(partials, count, out, arrivals, &is_last, &scratch);
#endif
}
