// Exercise: column-sums.

kernel void column_sums(global const float* x,
                        global float* sums, int width,
                        int height) {
    // Your code here.
}
