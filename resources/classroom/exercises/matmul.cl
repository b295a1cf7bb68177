// Exercise: matmul.

kernel void matmul(global const float* a,
                   global const float* b,
                   global float* c, int n) {
    // Your code here.
}
