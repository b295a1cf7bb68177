// Exercise: square.

kernel void square(global const float* x,
                   global float* y, int n) {
    // Your code here.
}
