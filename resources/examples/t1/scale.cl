// y = a * x + 1, with WORK elements for each work-item. scale.json describes it in T1.
kernel void scale(global const float* x, global float* y, float a, int n) {
    for (int step = 0; step < WORK; ++step) {
        const size_t i = get_global_id(0) + step * get_global_size(0);
        if (i < n) {
            y[i] = a * x[i] + 1;
        }
    }
}
