// The sum of one block on a CPU. The including file defines `Sum contribution(T)`, which returns what one
// element adds to the sum, and `contributions`, which does the same for a vector of 16 elements.

#include "common/cpu.cl"
#include "common/running_sum.cl"

// Kahan summation is too slow to use on every element, so it is applied once per STRETCH elements.
#define STRETCH 1024

Sum sum_of_lanes(Sum16 lanes) {
    return (((lanes.s0 + lanes.s8) + (lanes.s4 + lanes.sc)) +
            ((lanes.s2 + lanes.sa) + (lanes.s6 + lanes.se))) +
           (((lanes.s1 + lanes.s9) + (lanes.s5 + lanes.sd)) +
            ((lanes.s3 + lanes.sb) + (lanes.s7 + lanes.sf)));
}

Sum block_sum(global const T* block, ulong length) {
    RunningSum sum = {0, 0};
    ulong i = 0;
    for (; i + STRETCH <= length; i += STRETCH) {
        // Two independent accumulators hide the latency of the additions.
        Sum16 even = 0;
        Sum16 odd = 0;
        for (uint k = 0; k < STRETCH; k += 32) {
            even += contributions(LOAD_16(T, block + i + k));
            odd += contributions(LOAD_16(T, block + i + k + 16));
        }
        accumulate(&sum, sum_of_lanes(even + odd));
    }
    for (; i < length; ++i) {
        accumulate(&sum, contribution(block[i]));
    }
    return sum.value;
}
