// Multiply-adds and nothing else, for a device's peak f32 rate. Each waits for the one before in its chain,
// so a work-item runs several chains at once to keep the pipelines full.
//
// The host defines Vector (float, or a vector of them), CHAINS and STEPS. Both constants are 1, which the
// compiler cannot know, so each chain counts its steps and the host can check the sum.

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
