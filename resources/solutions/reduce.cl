// Exercise: reduce.

kernel void reduce(global const int* x, global int* sums, int n, local int* tree) {
    const int me = get_local_id(0);
    const int i = get_global_id(0);
    tree[me] = i < n ? x[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        if (me < reach) {
            tree[me] += tree[me + reach];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0) {
        sums[get_group_id(0)] = tree[0];
    }
}
