// Kernel fusion. Two launches count the kept elements in each group's chunk and scan those counts. A third
// then flags, scans and scatters in one kernel. Testing an element a second time is far cheaper than storing
// its flag and offset in global memory and reading them back. This is plain OpenCL C 1.2.

#include "compact/predicate.cl"

#include "common/chunks.cl"

KERNEL void compact(global const T* in, global T* out, global ulong* count, ulong n,
                    global const Sum* chunk_offsets) {
    local Sum scratch[GROUP_SIZE];
    const Chunk chunk = own_chunk(n);
    Sum carry = chunk.first < chunk.end ? chunk_offsets[group_id()] : 0;
    for (ulong tile = chunk.first; tile < chunk.end; tile += TILE_SIZE) {
        const ulong first = tile + local_id() * ITEMS;
        T values[ITEMS];
        Sum own = 0;
        for (uint k = 0; k < ITEMS; ++k) {
            values[k] = first + k < n ? in[first + k] : 0;
            own += first + k < n && is_kept(values[k]);
        }
        Sum tile_total;
        Sum place = carry + group_exclusive_sum(own, &tile_total, scratch);
        for (uint k = 0; k < ITEMS; ++k) {
            if (first + k < n && is_kept(values[k])) {
                out[place++] = values[k];
            }
        }
        carry += tile_total;
    }
    if (local_id() == 0 && chunk.first < n && chunk.end == n) {
        *count = carry;
    }
}
