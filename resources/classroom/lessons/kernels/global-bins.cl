kernel void histogram(global const uchar* x,
        global uint* counts, int n) {
    int step = get_global_size(0);
    for (int i = get_global_id(0); i < n; i += step) {
        atomic_inc(&counts[x[i]]);
    }
}
