kernel void reduce(global const int* x,
        global int* sums, local int* tree) {
    int me = get_local_id(0);
    int size = get_local_size(0);
    tree[me] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = size / 2; d > 0; d /= 2) {
        if (me < d) {
            tree[me] += tree[me + d];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0) {
        sums[get_group_id(0)] = tree[0];
    }
}
