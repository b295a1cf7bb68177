kernel void histogram(global const uchar* x,
        global uint* counts, int n) {
    local uint bins[256];
    int me = get_local_id(0);
    bins[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int step = get_global_size(0);
    for (int i = get_global_id(0); i < n; i += step) {
        atomic_inc(&bins[x[i]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&counts[me], bins[me]);
}
