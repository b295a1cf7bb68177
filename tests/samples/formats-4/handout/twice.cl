// Exercise: twice.

kernel void twice(global const float* x, global float* y, int n) {
    // Your code here.
}
