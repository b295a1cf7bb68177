// Exercise: reverse.

kernel void reverse(global float* x, int n) {
    // Your code here.
}
