// Exercise: stencil.

kernel void stencil(global const float* x, global float* y, int width, int height) {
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
