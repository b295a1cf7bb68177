// Exercise: sort.

kernel void sort(global const int* x, global int* y, int n, local int* tile) {
    const int me = get_local_id(0);
    const int i = get_global_id(0);
    tile[me] = i < n ? x[i] : INT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int run = 2; run <= get_local_size(0); run *= 2) {
        for (int reach = run / 2; reach > 0; reach /= 2) {
            const int other = me ^ reach;
            if (me < other) {
                const int low = min(tile[me], tile[other]);
                const int high = max(tile[me], tile[other]);
                const bool rises = (me & run) == 0;
                tile[me] = rises ? low : high;
                tile[other] = rises ? high : low;
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    if (i < n) {
        y[i] = tile[me];
    }
}
