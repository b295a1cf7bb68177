// Reductions and scans across a wave (a warp in CUDA, a sub-group in OpenCL). A wave is WAVE_SIZE consecutive
// work-items, called its lanes. WAVE_SIZE divides the group size.
//
// The host picks one of three back ends. WAVES_IN_PTX uses NVIDIA's warp shuffles, and WAVES_IN_SUB_GROUPS
// uses cl_khr_subgroups or cl_intel_subgroups. The fallback uses local memory, and works on any device with
// any wave size.
//
// No back end relies on lanes running in lock-step. The fallback contains barriers, so every work-item of the
// group must make the same calls.

#include "common/group.cl"

#define WAVES (GROUP_SIZE / WAVE_SIZE)

typedef struct {
    Sum of_wave[WAVES];
#if !WAVES_IN_PTX && !WAVES_IN_SUB_GROUPS
    Sum of_item[GROUP_SIZE];
#endif
} WaveScratch;

uint lane_id(void) {
    return local_id() % WAVE_SIZE;
}

uint wave_id(void) {
    return local_id() / WAVE_SIZE;
}

#if WAVES_IN_PTX

// The equivalent of CUDA's __shfl_sync with a full mask.
uint word_of_lane(uint word, uint lane) {
    uint result;
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(word), "r"(lane));
    return result;
}

Sum value_of_lane(Sum value, uint lane) {
#if SUM_BYTES == 8
    const uint2 words = as_uint2(value);
    return PASTE(as_, Sum)((uint2)(word_of_lane(words.x, lane), word_of_lane(words.y, lane)));
#else
    return PASTE(as_, Sum)(word_of_lane(as_uint(value), lane));
#endif
}

Sum wave_exclusive_sum(Sum value, Sum* total, local WaveScratch* scratch) {
    Sum inclusive = value;
#pragma unroll
    for (uint distance = 1; distance < WAVE_SIZE; distance *= 2) {
        const Sum earlier = value_of_lane(inclusive, lane_id() - distance);
        inclusive += lane_id() >= distance ? earlier : 0;
    }
    *total = value_of_lane(inclusive, WAVE_SIZE - 1);
#if SUM_IS_FLOAT
    // For floats, `inclusive - value` would lose a small prefix to rounding when `value` is large.
    const Sum before = value_of_lane(inclusive, lane_id() - 1);
    return lane_id() > 0 ? before : 0;
#else
    return inclusive - value;
#endif
}

Sum wave_sum(Sum value, local WaveScratch* scratch) {
#if NVIDIA_MAJOR >= 8 && SUM_BYTES == 4 && !SUM_IS_FLOAT // One instruction does it, for integers only.
    asm volatile("redux.sync.add.u32 %0, %0, 0xffffffff;" : "+r"(value));
#else
#pragma unroll
    for (uint distance = WAVE_SIZE / 2; distance > 0; distance /= 2) {
        value += value_of_lane(value, lane_id() ^ distance);
    }
#endif
    return value;
}

uint wave_rank(bool flag, uint* count, local WaveScratch* scratch) {
    uint ballot;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                 : "=r"(ballot)
                 : "r"((uint)flag));
    *count = popcount(ballot);
    return popcount(ballot & ((1U << lane_id()) - 1));
}

#elif WAVES_IN_SUB_GROUPS

#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

Sum wave_exclusive_sum(Sum value, Sum* total, local WaveScratch* scratch) {
    *total = sub_group_reduce_add(value);
    return sub_group_scan_exclusive_add(value);
}

Sum wave_sum(Sum value, local WaveScratch* scratch) {
    return sub_group_reduce_add(value);
}

uint wave_rank(bool flag, uint* count, local WaveScratch* scratch) {
    *count = sub_group_reduce_add((uint)flag);
    return sub_group_scan_exclusive_add((uint)flag);
}

#else

// Returns the sum of the values in earlier lanes. `total` receives the sum over all lanes.
Sum wave_exclusive_sum(Sum value, Sum* total, local WaveScratch* scratch) {
    return segment_exclusive_sum(value, WAVE_SIZE, total, scratch->of_item);
}

// Every lane gets the sum.
Sum wave_sum(Sum value, local WaveScratch* scratch) {
    Sum total;
    wave_exclusive_sum(value, &total, scratch);
    return total;
}

// Returns the number of earlier lanes whose flag is set. `count` receives the number in the whole wave.
uint wave_rank(bool flag, uint* count, local WaveScratch* scratch) {
    Sum total;
    const uint rank = (uint)wave_exclusive_sum(flag ? 1 : 0, &total, scratch);
    *count = (uint)total;
    return rank;
}

#endif

// Returns the sum of the values in earlier waves. `total` receives the sum over the whole group.
Sum sum_of_earlier_waves(Sum value, Sum* total, local WaveScratch* scratch) {
    const Sum own = wave_sum(value, scratch);
    if (lane_id() == 0) {
        scratch->of_wave[wave_id()] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    Sum before = 0;
    Sum all = 0;
    for (uint wave = 0; wave < WAVES; ++wave) {
        before = wave == wave_id() ? all : before;
        all += scratch->of_wave[wave];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *total = all;
    return before;
}

Sum group_sum_by_waves(Sum value, local WaveScratch* scratch) {
    Sum total;
    sum_of_earlier_waves(value, &total, scratch);
    return total;
}

#if WAVES_IN_PTX || WAVES_IN_SUB_GROUPS
#include "common/wave_check.cl"
#endif
