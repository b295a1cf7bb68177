// Exercise: reverse.

kernel void reverse(global float* x, int n) {
    const int i = get_global_id(0);
    if (i < n / 2) {
        const float first = x[i];
        x[i] = x[n - 1 - i];
        x[n - 1 - i] = first;
    }
}
