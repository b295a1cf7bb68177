// y = a x + y, a simple memory-bound kernel. Each work-item takes UNROLL elements with a stride of the grid
// size, so that neighbouring work-items read neighbouring elements and the loads are coalesced.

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
