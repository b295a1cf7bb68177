// Exercise: histogram.

kernel void histogram(global const int* x,
                      global int* counts, int n) {
    // Your code here.
}
