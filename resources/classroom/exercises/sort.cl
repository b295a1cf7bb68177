// Exercise: sort.

kernel void sort(global const int* x, global int* y,
                 int n, local int* tile) {
    // Your code here.
}
