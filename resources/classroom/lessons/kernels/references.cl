// The kernels that give the right answers for the lessons' kernels.

kernel void right_square(global const float* x, global float* y, int n) {
    const int i = get_global_id(0);
    if (i < n) {
        y[i] = x[i] * x[i];
    }
}

kernel void right_square_loop(global const float* x, global float* y, int each) {
    for (int i = get_global_id(0); i < each * get_global_size(0); i += get_global_size(0)) {
        y[i] = x[i] * x[i];
    }
}

void add_up_for_group(global const int* x, global int* sums, int count) {
    if (get_local_id(0) == 0) {
        int sum = 0;
        for (int k = 0; k < count; ++k) {
            sum += x[get_group_id(0) * count + k];
        }
        sums[get_group_id(0)] = sum;
    }
}

kernel void right_reduce(global const int* x, global int* sums, local int* tree) {
    add_up_for_group(x, sums, get_local_size(0));
}

kernel void right_reduce_16(global const int* x, global int* sums, local int* tree) {
    add_up_for_group(x, sums, 16 * get_local_size(0));
}

kernel void right_scan(global const int* x, global int* y, local int* tile) {
    if (get_local_id(0) == 0) {
        int sum = 0;
        for (int i = get_global_id(0); i < get_global_id(0) + get_local_size(0); ++i) {
            y[i] = sum;
            sum += x[i];
        }
    }
}

kernel void right_histogram(global const uchar* x, global uint* counts, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        atomic_inc(&counts[x[i]]);
    }
}

kernel void right_transpose(global const float* in, global float* out, int n) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    out[row * n + column] = in[column * n + row];
}

kernel void right_matmul(global const float* a, global const float* b, global float* c, int n) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; ++k) {
        sum += a[row * n + k] * b[k * n + column];
    }
    c[row * n + column] = sum;
}

kernel void right_blur(global const float* in, constant float* weights, global float* out, int n) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < 49; ++k) {
        sum += weights[k] * in[clamp(row + k / 7 - 3, 0, n - 1) * n + clamp(column + k % 7 - 3, 0, n - 1)];
    }
    out[row * n + column] = sum;
}
