// Exercise: dot.

kernel void dot_product(global const int* x,
                        global const int* y,
                        global int* result, int n,
                        local int* tree) {
    // Your code here.
}
