// Flat ids, so that a kernel gives the same answer for any grid and group in one, two or three dimensions.
//
// In CUDA's terms, a work-item is a thread, a group is a thread block, a wave is a warp, and local memory is
// shared memory. A tile is the GROUP_SIZE * ITEMS elements that a group processes in one step.
//
// The host defines T (the element type), ITEMS and more for each build. They are listed in
// docs/contributing/kernel-defines.md.

#include "common/trace.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define GROUP_SIZE (GROUP_X * GROUP_Y * GROUP_Z)
#define TILE_SIZE ((ulong)GROUP_SIZE * ITEMS)

// Knowing the group's shape lets the compiler budget registers and size local arrays.
#define SHAPE reqd_work_group_size(GROUP_X, GROUP_Y, GROUP_Z)
#if REQUIRES_WAVE_SIZE // Intel's compiler would otherwise pick a sub-group size for each kernel.
#define KERNEL kernel __attribute__((SHAPE, intel_reqd_sub_group_size(WAVE_SIZE)))
#else
#define KERNEL kernel __attribute__((SHAPE))
#endif

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)

uint local_id(void) {
#if GROUP_SIZE == GROUP_X
    return get_local_id(0);
#else
    return get_local_id(0) + GROUP_X * (get_local_id(1) + GROUP_Y * get_local_id(2));
#endif
}

// The host keeps the number of groups below 2^31, so 32-bit arithmetic is enough here.
ulong group_id(void) {
    return (uint)get_group_id(0) +
           (uint)get_num_groups(0) *
               ((uint)get_group_id(1) + (uint)get_num_groups(1) * (uint)get_group_id(2));
}

ulong group_count(void) {
    return (uint)get_num_groups(0) * (uint)get_num_groups(1) * (uint)get_num_groups(2);
}

ulong item_id(void) {
    return group_id() * GROUP_SIZE + local_id();
}

ulong item_count(void) {
    return group_count() * GROUP_SIZE;
}

ulong divide_rounding_up(ulong value, ulong divisor) {
    return (value + divisor - 1) / divisor;
}

// A grid-stride loop over tiles. `first` is the index of each tile's first element.
#define FOR_EACH_TILE(first, n)                                                                              \
    for (ulong first = group_id() * TILE_SIZE; first < (n); first += group_count() * TILE_SIZE)
