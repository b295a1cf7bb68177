kernel void matmul(global const float* a,
    global const float* b, global float* c, int n) {
    local float ta[64][16], tb[16][64];
    int x = get_local_id(0), left = get_group_id(0) * 64;
    int y = get_local_id(1), top = get_group_id(1) * 64;
    float sums[4][4] = {{0}};
    for (int first = 0; first < n; first += 16) {
        for (int i = 0; i < 64; i += 16) {
            ta[y + i][x] = a[(top + y + i) * n + first + x];
            tb[y][x + i] = b[(first + y) * n + left + x + i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; ++k)
            for (int i = 0; i < 4; ++i)
                for (int j = 0; j < 4; ++j)
                    sums[i][j] += ta[y + 16 * i][k] * tb[k][x + 16 * j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j)
            c[(top + y + 16 * i) * n + left + x + 16 * j] = sums[i][j];
}
