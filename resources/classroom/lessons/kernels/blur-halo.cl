kernel void blur(global const float* in,
    constant float* weights, global float* out, int n) {
    local float tile[14][38];
    int x = get_local_id(0), left = get_group_id(0) * 32;
    int y = get_local_id(1), top = get_group_id(1) * 8;
    for (int k = y * 32 + x; k < 14 * 38; k += 256) {
        int row = clamp(top + k / 38 - 3, 0, n - 1);
        int col = clamp(left + k % 38 - 3, 0, n - 1);
        tile[k / 38][k % 38] = in[row * n + col];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int r = 0; r < 7; ++r)
        for (int c = 0; c < 7; ++c)
            sum += weights[r * 7 + c] * tile[y + r][x + c];
    out[(top + y) * n + left + x] = sum;
}
