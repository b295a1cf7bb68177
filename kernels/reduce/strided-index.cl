// The same additions, but done by the first work-items, so that whole waves either work or rest.
// What remains wrong: neighbouring lanes now touch addresses 2, 4, 8... apart, which fall into the same
// banks of local memory and are served one after another.

#include "reduce/tree.cl"

void add_up(local Sum* tree) {
#pragma unroll 1
    for (uint distance = 1; distance < GROUP_SIZE; distance *= 2) {
        const uint left = 2 * distance * local_id();
        if (left + distance < GROUP_SIZE) {
            tree[left] += tree[left + distance];
            TRACE_ACTIVE();
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        TRACE(tree, GROUP_SIZE);
    }
}
