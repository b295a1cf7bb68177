// Measures the rate of reading local memory, with no bank conflicts. A group holds the input twice in a row,
// and in each round reads a window as long as the input. Every window has the same sum, but it moves by a
// `shift` that the compiler does not know, so the loads cannot be taken out of the loop.

#include "probes/group_total.cl"

#define WINDOW_PACKS (WINDOW_WORDS / PACK_WIDTH)

KERNEL void read_local(global const Pack* input, ulong rounds, ulong shift, global uint* totals) {
    local Pack twice[2 * WINDOW_PACKS];
    local uint total;
    for (uint index = local_id(); index < 2 * WINDOW_PACKS; index += GROUP_SIZE) {
        twice[index] = input[index % WINDOW_PACKS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    Pack sums[SUMS] = {0};
    uint start = 0;
#pragma unroll 4
    for (uint round = 0; round < (uint)rounds; ++round) {
#pragma unroll
        for (uint first = 0; first < WINDOW_PACKS; first += GROUP_SIZE) {
            if (WINDOW_PACKS % GROUP_SIZE == 0 || first + local_id() < WINDOW_PACKS) {
                sums[first % SUMS] += (twice + start)[first + local_id()];
            }
        }
        start = (start + (uint)shift) % WINDOW_PACKS;
    }
    write_group_total(total_of(sums), &total, totals);
}
