// Exercise: stencil.

kernel void stencil(global const float* x,
                    global float* y, int width,
                    int height) {
    // Your code here.
}
