// The sum of one block on a CPU. The including file defines `Sum contribution(T)`, what one element adds to
// the sum, and `contributions`, the same for a T16.

#include "common/cpu.cl"
#include "common/running_sum.cl"

// Floats are added plainly for this many elements, and then handed to the compensated sum.
#define STRETCH 1024

Sum sum_of_lanes(Sum16 lanes) {
    const PASTE(Sum, 8) eight = lanes.lo + lanes.hi;
    const PASTE(Sum, 4) four = eight.lo + eight.hi;
    return (four.x + four.y) + (four.z + four.w);
}

Sum block_sum(global const T* block, ulong length) {
    RunningSum sum = {0, 0};
    ulong i = 0;
    for (; i + STRETCH <= length; i += STRETCH) {
        // Two chains, so that an addition need not wait for the one before.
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
