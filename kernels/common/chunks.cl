// The first two passes of a three-pass scan (reduce-then-scan). Each group owns one contiguous chunk of whole
// tiles. `sum_chunks` sums each chunk. `scan_chunk_sums` then runs as a single group and turns those sums
// into offsets. The passes are separate launches because OpenCL has no barrier across groups.
//
// The including file defines `Sum contribution(T)`, which returns what one element adds to the sum.

#include "common/group.cl"
#include "common/running_sum.cl"

typedef struct {
    ulong first;
    ulong end;
} Chunk;

Chunk own_chunk(ulong n) {
    const ulong length = divide_rounding_up(divide_rounding_up(n, TILE_SIZE), group_count()) * TILE_SIZE;
    const Chunk chunk = {min(n, group_id() * length), min(n, (group_id() + 1) * length)};
    return chunk;
}

KERNEL void sum_chunks(global const T* in, ulong n, global Sum* chunk_sums, ulong chunks) {
    local Sum scratch[GROUP_SIZE];
    const Chunk chunk = own_chunk(n);
    RunningSum sum = {0, 0};
    for (ulong i = chunk.first + local_id(); i < chunk.end; i += GROUP_SIZE) {
        accumulate(&sum, contribution(in[i]));
    }
    const Sum total = group_sum(sum.value, scratch);
    if (local_id() == 0 && group_id() < chunks) {
        chunk_sums[group_id()] = total;
    }
}

KERNEL void scan_chunk_sums(global Sum* chunk_sums, ulong chunks) {
    local Sum scratch[GROUP_SIZE];
    RunningSum carry = {0, 0};
    for (ulong first = 0; first < chunks; first += GROUP_SIZE) {
        const ulong i = first + local_id();
        Sum total;
        const Sum before = group_exclusive_sum(i < chunks ? chunk_sums[i] : 0, &total, scratch);
        if (i < chunks) {
            chunk_sums[i] = carry.value + before;
        }
        accumulate(&carry, total);
    }
}
