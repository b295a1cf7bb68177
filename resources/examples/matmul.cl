// C = A B for n x n matrices in row-major order. Each group computes a TILE x TILE block of C. It stages
// DEPTH columns of A and DEPTH rows of B at a time in local memory. Each work-item keeps WORK x WORK sums in
// registers (register tiling), so every value that it reads from local memory is used WORK times.

#define SIDE (TILE / WORK)

kernel __attribute__((reqd_work_group_size(SIDE, SIDE, 1))) void
matmul(global const float* a, global const float* b, global float* c, uint n) {
    local float a_slice[DEPTH][TILE + 1]; // Transposed, and padded to avoid bank conflicts.
    local float b_slice[DEPTH][TILE];
    const uint x = get_local_id(0);
    const uint y = get_local_id(1);
    const uint left = get_group_id(0) * TILE;
    const uint top = get_group_id(1) * TILE;
    float sums[WORK][WORK] = {{0}};

    for (uint first = 0; first < n; first += DEPTH) {
        for (uint e = y * SIDE + x; e < TILE * DEPTH; e += SIDE * SIDE) {
            a_slice[e % DEPTH][e / DEPTH] = a[(top + e / DEPTH) * n + first + e % DEPTH];
            b_slice[e / TILE][e % TILE] = b[(first + e / TILE) * n + left + e % TILE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint k = 0; k < DEPTH; ++k) {
#pragma unroll
            for (uint i = 0; i < WORK; ++i) {
#pragma unroll
                for (uint j = 0; j < WORK; ++j) {
                    sums[i][j] += a_slice[k][y + i * SIDE] * b_slice[k][x + j * SIDE];
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (uint i = 0; i < WORK; ++i) {
#pragma unroll
        for (uint j = 0; j < WORK; ++j) {
            c[(top + y + i * SIDE) * n + left + x + j * SIDE] = sums[i][j];
        }
    }
}

kernel void matmul_plain(global const float* a, global const float* b, global float* c, uint n) {
    const uint x = get_global_id(0);
    const uint y = get_global_id(1);
    float sum = 0;
    for (uint k = 0; k < n; ++k) {
        sum += a[y * n + k] * b[k * n + x];
    }
    c[y * n + x] = sum;
}
