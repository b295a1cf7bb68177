// The kernels that give the right answers to the exercises. They are as plain as possible, and not fast.

kernel void right_square(global const float* x, global float* y, int n) {
    const int i = get_global_id(0);
    if (i < n) {
        y[i] = x[i] * x[i];
    }
}

kernel void right_saxpy(float a, global const float* x, global float* y, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        y[i] += a * x[i];
    }
}

kernel void right_reverse(global float* x, int n) {
    const int i = get_global_id(0);
    if (i < n / 2) {
        const float first = x[i];
        x[i] = x[n - 1 - i];
        x[n - 1 - i] = first;
    }
}

kernel void right_column_sums(global const float* x, global float* sums, int width, int height) {
    const int column = get_global_id(0);
    if (column < width) {
        float sum = 0;
        for (int row = 0; row < height; ++row) {
            sum += x[row * width + column];
        }
        sums[column] = sum;
    }
}

kernel void right_transpose(global const float* x, global float* y, int width, int height) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column < width && row < height) {
        y[column * height + row] = x[row * width + column];
    }
}

kernel void right_stencil(global const float* x, global float* y, int width, int height) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column >= width || row >= height) {
        return;
    }
    const int i = row * width + column;
    if (column == 0 || row == 0 || column == width - 1 || row == height - 1) {
        y[i] = x[i];
    } else {
        y[i] = 0.25f * (x[i - 1] + x[i + 1] + x[i - width] + x[i + width]);
    }
}

kernel void right_convolve(global const float* x, global const float* weights, global float* y, int width,
                           int height) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column >= width || row >= height) {
        return;
    }
    float sum = 0;
    for (int r = max(row - 2, 0); r <= min(row + 2, height - 1); ++r) {
        for (int c = max(column - 2, 0); c <= min(column + 2, width - 1); ++c) {
            sum += weights[(r - row + 2) * 5 + c - column + 2] * x[r * width + c];
        }
    }
    y[row * width + column] = sum;
}

kernel void right_matmul(global const float* a, global const float* b, global float* c, int n) {
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column < n && row < n) {
        float sum = 0;
        for (int k = 0; k < n; ++k) {
            sum += a[row * n + k] * b[k * n + column];
        }
        c[row * n + column] = sum;
    }
}

kernel void right_reduce(global const int* x, global int* sums, int n, local int* tree) {
    const int first = get_global_id(0);
    const int end = min(first + (int)get_local_size(0), n);
    if (get_local_id(0) > 0) {
        return;
    }
    int sum = 0;
    for (int i = first; i < end; ++i) {
        sum += x[i];
    }
    sums[get_group_id(0)] = sum;
}

kernel void right_dot_product(global const int* x, global const int* y, global int* result, int n,
                              local int* tree) {
    int sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        sum += x[i] * y[i];
    }
    atomic_add(result, sum);
}

kernel void right_histogram(global const int* x, global int* counts, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        atomic_inc(&counts[x[i]]);
    }
}

kernel void right_scan(global const int* x, global int* y, int n, local int* tile) {
    const int first = get_global_id(0);
    const int end = min(first + (int)get_local_size(0), n);
    if (get_local_id(0) > 0) {
        return;
    }
    int sum = 0;
    for (int i = first; i < end; ++i) {
        y[i] = sum;
        sum += x[i];
    }
}

kernel void right_compact(global const int* x, global int* y, global int* counts, int n, local int* tile) {
    const int first = get_global_id(0);
    const int end = min(first + (int)get_local_size(0), n);
    if (get_local_id(0) > 0) {
        return;
    }
    int count = 0;
    for (int i = first; i < end; ++i) {
        if (x[i] > 0) {
            y[first + count] = x[i];
            ++count;
        }
    }
    counts[get_group_id(0)] = count;
}

kernel void right_sort(global const int* x, global int* y, int n, local int* tile) {
    const int i = get_global_id(0);
    const int first = i - get_local_id(0);
    const int end = min(first + (int)get_local_size(0), n);
    if (i < n) {
        int place = first;
        for (int other = first; other < end; ++other) {
            place += x[other] < x[i] || (x[other] == x[i] && other < i);
        }
        y[place] = x[i];
    }
}
