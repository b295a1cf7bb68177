// Measures the peak rate of multiply-adds in one type. Each depends on the one before it in its chain, so a
// work-item runs CHAINS independent chains to keep the pipelines full.
//
// The factor and the term are both 1, but they are read from memory so that the compiler cannot fold the
// arithmetic away. Each step thus adds 1 to a chain, which lets the host check the count. The chains start
// from the input, so no lane can share its work with another.

#include "probes/rate_types.cl"

// `constants` holds 1, 1 and -STEPS.
KERNEL void multiply_add(global const Words* starts, ulong n, global const Values* constants, ulong rounds,
                         global Words* totals) {
    if (item_id() >= n) {
        return;
    }
    const Values factor = constants[0];
    // Three different registers of 64 bits are more than some GPUs can read for each instruction. Integers
    // need their own term, or the compiler would rewrite x * f + f as (x + 1) * f.
    const Values term = VALUES_ARE_FLOATS ? factor : constants[1];
    Values chains[CHAINS];
#pragma unroll
    for (uint k = 0; k < CHAINS; ++k) {
        chains[k] = to_values(starts[item_id()] + k);
    }
    Words total = 0;
    for (uint round = 0; round < (uint)rounds; ++round) {
#pragma unroll 64
        for (uint step = 0; step < STEPS; ++step) {
#pragma unroll
            for (uint k = 0; k < CHAINS; ++k) {
                chains[k] = MULTIPLY_ADD(chains[k], factor, term);
            }
        }
        // f16 can count only to 2,048, so each round ends by taking the chains back to their start.
#pragma unroll
        for (uint k = 0; k < CHAINS; ++k) {
            total += to_words(chains[k]);
            chains[k] = MULTIPLY_ADD(chains[k], factor, constants[2]);
        }
    }
    totals[item_id()] = total;
}
