// Exercise: compact.

kernel void compact(global const int* x,
                    global int* y, global int* counts,
                    int n, local int* tile) {
    // Your code here.
}
