// Exercise: transpose.

kernel void transpose(global const float* x, global float* y, int width, int height) {
    local float tile[16][17];
    const int across = get_local_id(0);
    const int down = get_local_id(1);
    const int left = get_group_id(0) * 16;
    const int top = get_group_id(1) * 16;
    if (left + across < width && top + down < height) {
        tile[down][across] = x[(top + down) * width + left + across];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top + across < height && left + down < width) {
        y[(left + down) * height + top + across] = tile[across][down];
    }
}
