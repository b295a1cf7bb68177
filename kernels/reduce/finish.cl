// The second launch of a reduction: one group adds up the partial sums of the first.

#include "common/group.cl"
#include "common/running_sum.cl"

KERNEL void finish(global const Sum* partials, ulong count, global Sum* out) {
    local Sum scratch[GROUP_SIZE];
    RunningSum sum = {0, 0};
    for (ulong i = local_id(); i < count; i += GROUP_SIZE) {
        accumulate(&sum, partials[i]);
    }
    const Sum total = group_sum(sum.value, scratch);
    if (local_id() == 0) {
        *out = total;
    }
}
