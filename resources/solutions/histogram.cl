// Exercise: histogram.

kernel void histogram(global const int* x, global int* counts, int n) {
    local int bins[100];
    for (int bin = get_local_id(0); bin < 100; bin += 64) {
        bins[bin] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE); // All bins are clear.
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        atomic_inc(&bins[x[i]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE); // All have counted.
    for (int bin = get_local_id(0); bin < 100; bin += 64) {
        atomic_add(&counts[bin], bins[bin]);
    }
}
