// Measures the rate of reading single words that lie `stride` words apart. Memory delivers whole sectors or
// cache lines, so the wider the stride, the less of each is used.

#include "probes/group_total.cl"

// A CPU's compiler would turn the loads into gathers, which are several times as slow.
#if GROUP_SIZE == 1
typedef volatile uint Word;
#else
typedef uint Word;
#endif

KERNEL void read_apart(global const uint* words, ulong stride, global uint* totals) {
    local uint total;
    global const Word* own = words + group_id() * READS_PER_GROUP * stride;
    uint sum = 0;
#pragma unroll 16
    for (uint first = 0; first < READS_PER_GROUP; first += GROUP_SIZE) {
        if (READS_PER_GROUP % GROUP_SIZE == 0 || first + local_id() < READS_PER_GROUP) {
            sum += own[(first + local_id()) * stride];
        }
    }
    write_group_total(sum, &total, totals);
}
