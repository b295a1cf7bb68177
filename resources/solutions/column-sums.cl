// Exercise: column-sums.

kernel void column_sums(global const float* x, global float* sums, int width, int height) {
    const int column = get_global_id(0);
    if (column < width) {
        float sum = 0;
        for (int row = 0; row < height; ++row) {
            sum += x[row * width + column];
        }
        sums[column] = sum;
    }
}
