// For CPUs: each work-item adds up long blocks in 16-wide vectors. The strided loads and the barriers that
// suit a GPU defeat a CPU's prefetcher and its vector units, and cost it tens of times more.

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
