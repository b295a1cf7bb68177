kernel void matmul(global const float* a,
    global const float* b, global float* c, int n) {
    local float ta[16][16], tb[16][16];
    int x = get_local_id(0), col = get_global_id(0);
    int y = get_local_id(1), row = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        ta[y][x] = a[row * n + first + x];
        tb[y][x] = b[(first + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; ++k) {
            sum += ta[y][k] * tb[k][x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + col] = sum;
}
