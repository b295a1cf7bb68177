kernel void scan(global const int* x,
        global int* y, local int* tile) {
    int me = get_local_id(0);
    int size = get_local_size(0);
    tile[me] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 1; d < size; d *= 2) {
        int left = me >= d ? tile[me - d] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[me] += left;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[get_global_id(0)] = me > 0 ? tile[me - 1] : 0;
}
