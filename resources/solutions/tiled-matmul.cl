// Exercise: tiled-matmul.

kernel void matmul(global const float* a, global const float* b, global float* c, int n) {
    local float ofA[16][16];
    local float ofB[16][16];
    const int across = get_local_id(0);
    const int down = get_local_id(1);
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        ofA[down][across] = row < n && first + across < n ? a[row * n + first + across] : 0;
        ofB[down][across] = column < n && first + down < n ? b[(first + down) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // The tiles are loaded.
        for (int k = 0; k < 16; ++k) {
            sum += ofA[down][k] * ofB[k][across];
        }
        barrier(CLK_LOCAL_MEM_FENCE); // All have read them.
    }
    if (column < n && row < n) {
        c[row * n + column] = sum;
    }
}
