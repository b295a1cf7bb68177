// Exercise: convolution.

kernel void convolve(global const float* x, global const float* weights, global float* y, int width,
                     int height) {
    local float tile[20][20];
    local float mask[25];
    const int across = get_local_id(0);
    const int down = get_local_id(1);
    const int left = get_group_id(0) * 16;
    const int top = get_group_id(1) * 16;
    const int me = down * 16 + across;
    for (int k = me; k < 400; k += 256) {
        const int row = top + k / 20 - 2;
        const int column = left + k % 20 - 2;
        const bool isInside = row >= 0 && row < height && column >= 0 && column < width;
        tile[k / 20][k % 20] = isInside ? x[row * width + column] : 0;
    }
    if (me < 25) {
        mask[me] = weights[me];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left + across < width && top + down < height) {
        float sum = 0;
        for (int r = 0; r < 5; ++r) {
            for (int c = 0; c < 5; ++c) {
                sum += mask[r * 5 + c] * tile[down + r][across + c];
            }
        }
        y[(top + down) * width + left + across] = sum;
    }
}
