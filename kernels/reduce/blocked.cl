// For CPUs: each work-item sums long contiguous blocks in 16-wide vectors. The GPU variants can be tens of
// times slower on a CPU, because their strided loads and barriers defeat prefetching and vectorisation.

#include "common/plain_terms.cl"

#include "common/block_sum.cl"
#include "reduce/finish.cl"

KERNEL void reduce(global const T* in, ulong n, global Sum* partials, ulong count) {
    RunningSum sum = {0, 0};
    FOR_EACH_BLOCK(first, n) {
        accumulate(&sum, block_sum(in + first, min((ulong)ITEMS, n - first)));
    }
    if (item_id() < count) {
        partials[item_id()] = sum.value;
    }
}
