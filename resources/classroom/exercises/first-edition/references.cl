// The kernels that give the right answers to the exercises of this folder.

kernel void right_square(global const float* x, global float* y, ulong n) {
    for (ulong i = get_global_id(0); i < n; i += get_global_size(0)) {
        y[i] = x[i] * x[i];
    }
}

kernel void right_reduce(global const float* x, ulong n, global float* sums, ulong count) {
    if (get_local_id(0) == 0) {
        float sum = 0;
        for (ulong i = get_global_id(0); i < n && i < get_global_id(0) + 256; ++i) {
            sum += x[i];
        }
        sums[get_group_id(0)] = sum;
    }
}

kernel void right_scan(global const int* x, global uint* y, ulong n, global uint* totals) {
    if (get_local_id(0) == 0) {
        uint sum = 0;
        for (ulong i = get_global_id(0); i < n && i < get_global_id(0) + 256; ++i) {
            y[i] = sum;
            sum += x[i];
        }
        totals[get_group_id(0)] = sum;
    }
}

kernel void right_compact(global const int* x, global int* y, global ulong* count, ulong n, global uint* places) {
    if (get_global_id(0) == 0) {
        ulong kept = 0;
        for (ulong i = 0; i < n; ++i) {
            if (x[i] < 5) {
                y[kept] = x[i];
                ++kept;
            }
        }
        *count = kept;
    }
}

kernel void right_histogram(global const int* x, ulong n, global uint* counts, global const int* edges) {
    for (ulong i = get_global_id(0); i < n; i += get_global_size(0)) {
        if (x[i] >= 0 && x[i] < 256) {
            atomic_inc(&counts[x[i]]);
        }
    }
}
