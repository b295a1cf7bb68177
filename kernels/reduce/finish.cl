// The later launches of a reduction: each group adds up its share of the partial sums. The last launch has
// one group.

#include "common/group.cl"
#include "common/running_sum.cl"

KERNEL void finish(global const Sum* partials, ulong count, global Sum* out) {
    local Sum scratch[GROUP_SIZE];
    RunningSum sum = {0, 0};
    for (ulong i = item_id(); i < count; i += item_count()) {
        accumulate(&sum, partials[i]);
    }
    const Sum total = group_sum(sum.value, scratch);
    if (local_id() == 0) {
        out[group_id()] = total;
        TRACE_ACTIVE();
    }
}
