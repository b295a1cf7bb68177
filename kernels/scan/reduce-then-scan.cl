// Three launches: sum each group's chunk, scan those sums into offsets, then scan each chunk starting from
// its offset. Every element is read twice and written once, which is one write less than scanning first and
// adding the offsets afterwards. This is plain OpenCL C 1.2.

#include "common/plain_terms.cl"

#include "common/chunks.cl"

KERNEL void scan(global const T* in, global Sum* out, ulong n, global const Sum* chunk_offsets) {
    local Sum scratch[GROUP_SIZE];
    const Chunk chunk = own_chunk(n);
    RunningSum carry = {chunk.first < chunk.end ? chunk_offsets[group_id()] : 0, 0};
    for (ulong tile = chunk.first; tile < chunk.end; tile += TILE_SIZE) {
        const ulong first = tile + local_id() * ITEMS;
        Sum within_item[ITEMS];
        Sum own = 0;
        for (uint k = 0; k < ITEMS; ++k) {
            within_item[k] = own;
            own += first + k < n ? in[first + k] : 0;
        }
        Sum tile_total;
        const Sum before = carry.value + group_exclusive_sum(own, &tile_total, scratch);
        for (uint k = 0; k < ITEMS; ++k) {
            if (first + k < n) {
                out[first + k] = before + within_item[k];
            }
        }
        accumulate(&carry, tile_total);
    }
}
