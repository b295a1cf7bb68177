// Measures the rate of reading a working set again and again. The set is cut into rows, and each group reads
// the rows that follow those of the group before it, starting over at the end. A row is thus read again only
// after all the others, and comes from the smallest cache that can hold the whole set.

#include "probes/group_total.cl"

#define ROW_PACKS (ROW_WORDS / PACK_WIDTH)

KERNEL void read_rows(global const Pack* set, ulong rows, ulong rowsPerGroup, global uint* totals) {
    local uint total;
    Pack sums[SUMS] = {0};
    uint row = (uint)group_id() * (uint)rowsPerGroup % (uint)rows;
    for (uint done = 0; done < (uint)rowsPerGroup; done += ROWS_AT_ONCE) {
#pragma unroll
        for (uint k = 0; k < ROWS_AT_ONCE; ++k) {
#pragma unroll
            for (uint first = 0; first < ROW_PACKS; first += GROUP_SIZE) {
                if (ROW_PACKS % GROUP_SIZE == 0 || first + local_id() < ROW_PACKS) {
                    sums[first % SUMS] += (set + (ulong)row * ROW_PACKS)[first + local_id()];
                }
            }
            row = row + 1 == (uint)rows ? 0 : row + 1;
        }
    }
    write_group_total(total_of(sums), &total, totals);
}
