// y = a x + y, the plainest kernel that memory bounds. Each work-item takes UNROLL elements, a grid apart,
// so that neighbouring work-items still read neighbouring elements.

kernel void saxpy(float a, global const float* x, global float* y, uint n) {
    for (uint k = 0; k < UNROLL; ++k) {
        const size_t i = get_global_id(0) + k * get_global_size(0);
        if (i < n) {
            y[i] = a * x[i] + y[i];
        }
    }
}

kernel void saxpy_plain(float a, global const float* x, global float* y, uint n) {
    const size_t i = get_global_id(0);
    if (i < n) {
        y[i] = a * x[i] + y[i];
    }
}
