kernel void blur(global const float* in,
    constant float* weights, global float* out, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int r = 0; r < 7; ++r) {
        for (int c = 0; c < 7; ++c) {
            int row = clamp(y + r - 3, 0, n - 1);
            int col = clamp(x + c - 3, 0, n - 1);
            sum += weights[r * 7 + c] * in[row * n + col];
        }
    }
    out[y * n + x] = sum;
}
