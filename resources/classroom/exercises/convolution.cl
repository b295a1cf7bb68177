// Exercise: convolution.

kernel void convolve(global const float* x,
                     global const float* weights,
                     global float* y, int width,
                     int height) {
    // Your code here.
}
