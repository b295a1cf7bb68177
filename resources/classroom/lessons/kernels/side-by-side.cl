kernel void square(global const float* x,
                   global float* y, int each) {
    int me = get_global_id(0);
    for (int k = 0; k < each; ++k) {
        int i = k * get_global_size(0) + me;
        y[i] = x[i] * x[i];
    }
}
