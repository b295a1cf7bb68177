kernel void square(global const float* x,
                   global float* y, int n) {
    int i = get_global_id(0);
    y[i] = x[i] * x[i];
}
