// Privatisation for CPUs: each work-item counts into its own bins, with no atomics until the final merge.
// Consecutive elements go to different copies of those bins, so that in a run of equal values each increment
// need not wait for the previous one.

#include "common/cpu.cl"
#include "histogram/binning.cl"

// Each copy has an extra bin for values outside the range, which avoids a branch.
#define SLOT(value) (is_counted(value) ? bin_of(value, edges) : BINS)

KERNEL void histogram(global const T* in, ulong n, global uint* counts, global const T* edges,
                      global uint* all_copies) {
    if (item_id() * ITEMS >= n) {
        return;
    }
    global uint* const copies = all_copies + item_id() * COPIES * COPY_STRIDE;
    for (uint slot = 0; slot < COPIES * COPY_STRIDE; ++slot) {
        copies[slot] = 0;
    }
    FOR_EACH_BLOCK(first, n) {
        const ulong end = min(n, first + ITEMS);
        ulong i = first;
        for (; i + COPIES <= end; i += COPIES) {
#pragma unroll
            for (uint copy = 0; copy < COPIES; ++copy) {
                ++(copies + copy * COPY_STRIDE)[SLOT(in[i + copy])];
            }
        }
        for (; i < end; ++i) {
            ++copies[SLOT(in[i])];
        }
    }
    for (uint bin = 0; bin < BINS; ++bin) {
        uint total = 0;
        for (uint copy = 0; copy < COPIES; ++copy) {
            total += copies[copy * COPY_STRIDE + bin];
        }
        if (total != 0) {
            add_to_bin(counts, bin, total);
        }
    }
}
