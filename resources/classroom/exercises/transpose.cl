// Exercise: transpose.

kernel void transpose(global const float* x,
                      global float* y, int width,
                      int height) {
    // Your code here.
}
