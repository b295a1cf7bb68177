kernel void scan(global const int* x,
        global int* y, local int* tile) {
    int me = get_local_id(0);
    int size = get_local_size(0);
    tile[me] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 1; d < size; d *= 2) {
        int at = 2 * d * (me + 1) - 1;
        if (at < size) tile[at] += tile[at - d];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0) tile[size - 1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = size / 2; d > 0; d /= 2) {
        int at = 2 * d * (me + 1) - 1;
        if (at < size) {
            int left = tile[at - d];
            tile[at - d] = tile[at];
            tile[at] += left;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[get_global_id(0)] = tile[me];
}
