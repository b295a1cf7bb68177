// A tree reduction with interleaved addressing: every second work-item adds its neighbour's value, then every
// fourth, and so on.
//
// The active work-items are spread over all the waves (warps in CUDA), so the waves diverge and run with most
// of their lanes idle. Each step also pays for a slow modulo operation.

#include "reduce/tree.cl"

void add_up(local Sum* tree) {
    const uint me = local_id();
#pragma unroll 1
    for (uint distance = 1; distance < GROUP_SIZE; distance *= 2) {
        if (me % (2 * distance) == 0 && me + distance < GROUP_SIZE) {
            tree[me] += tree[me + distance];
            TRACE_ACTIVE();
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        TRACE(tree, GROUP_SIZE);
    }
}
