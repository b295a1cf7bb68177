// Exercise: scan.

kernel void scan(global const int* x, global int* y, int n, local int* tile) {
    const int me = get_local_id(0);
    const int i = get_global_id(0);
    const int own = i < n ? x[i] : 0;
    tile[me] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = 1; reach < get_local_size(0); reach *= 2) {
        const int left = me >= reach ? tile[me - reach] : 0;
        barrier(CLK_LOCAL_MEM_FENCE); // All have read.
        tile[me] += left;
        barrier(CLK_LOCAL_MEM_FENCE); // All have written.
    }
    if (i < n) {
        y[i] = tile[me] - own;
    }
}
