// Exercise: dot.

kernel void dot_product(global const int* x, global const int* y, global int* result, int n,
                        local int* tree) {
    const int me = get_local_id(0);
    int sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        sum += x[i] * y[i];
    }
    tree[me] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        if (me < reach) {
            tree[me] += tree[me + reach];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0) {
        atomic_add(result, tree[0]);
    }
}
