// Exercise: reduce.

kernel void reduce(global const int* x,
                   global int* sums, int n,
                   local int* tree) {
    // Your code here.
}
