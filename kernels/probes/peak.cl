// Measures a device's peak f32 rate with nothing but multiply-adds. Each one depends on the previous one in
// its chain, so a work-item runs CHAINS independent chains to keep the pipelines full.
//
// Both constants are 1, but they are read from memory so that the compiler cannot fold the arithmetic away.
// Each step therefore adds 1 to a chain, which lets the host check the sum.

kernel void multiply_add(global const float* constants, global Vector* sums) {
    const Vector factor = constants[0];
    const Vector term = constants[1];
    Vector chains[CHAINS];
#pragma unroll
    for (uint k = 0; k < CHAINS; ++k) {
        chains[k] = k;
    }
#pragma unroll 64
    for (uint step = 0; step < STEPS; ++step) {
#pragma unroll
        for (uint k = 0; k < CHAINS; ++k) {
            chains[k] = chains[k] * factor + term;
        }
    }
    Vector sum = 0;
#pragma unroll
    for (uint k = 0; k < CHAINS; ++k) {
        sum += chains[k];
    }
    sums[get_global_id(0)] = sum;
}
