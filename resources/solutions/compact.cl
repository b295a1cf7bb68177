// Exercise: compact.

kernel void compact(global const int* x, global int* y, global int* counts, int n, local int* tile) {
    const int me = get_local_id(0);
    const int i = get_global_id(0);
    const int own = i < n ? x[i] : 0;
    tile[me] = own > 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = 1; reach < get_local_size(0); reach *= 2) {
        const int left = me >= reach ? tile[me - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // All have read.
        tile[me] += left;
        barrier(CLK_LOCAL_MEM_FENCE); // All have written.
    }
    if (own > 0) {
        y[i - me + tile[me] - 1] = own;
    }
    if (me == get_local_size(0) - 1) {
        counts[get_group_id(0)] = tile[me];
    }
}
