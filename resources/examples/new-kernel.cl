// Edit scale, and press Ctrl+Enter. It is checked against scale_reference.
// The job, in the next tab, sets the size, the data and the grid.

kernel void scale(global const float* x, global float* y, uint n) {
    const size_t i = get_global_id(0);
    if (i < n) {
        y[i] = 2.0f * x[i];
    }
}

// The plainest way to the right answer. For another problem, rewrite this kernel too.
kernel void scale_reference(global const float* x, global float* y, uint n) {
    const size_t i = get_global_id(0);
    if (i < n) {
        y[i] = x[i] + x[i];
    }
}
