// A group's own counts in local memory. They cover the first LOCAL_BINS bins, which is all of them if they
// fit. Any others are counted straight in global memory.

#include "histogram/binning.cl"

// With several COPIES of each bin, neighbouring lanes count in different banks of local memory.
#define LOCAL_SLOTS (LOCAL_BINS * COPIES)
#define OWN_SLOT(bin) ((bin) * COPIES + local_id() % COPIES)

void clear_local_bins(local uint* bins) {
    for (uint slot = local_id(); slot < LOCAL_SLOTS; slot += GROUP_SIZE) {
        bins[slot] = 0;
        TRACE_ACTIVE();
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    TRACE(bins, LOCAL_SLOTS);
}

void count_value(T value, global const T* edges, local uint* bins, global uint* counts) {
    if (is_counted(value)) {
        const uint bin = bin_of(value, edges);
        if (LOCAL_BINS == BINS || bin < LOCAL_BINS) {
            atomic_inc(&bins[OWN_SLOT(bin)]);
            TRACE_ACTIVE();
        } else {
            add_to_bin(counts, bin, 1);
        }
    }
}

void add_to_group_bin(uint bin, uint amount, local uint* bins, global uint* counts) {
    if (LOCAL_BINS == BINS || bin < LOCAL_BINS) {
        atomic_add(&bins[OWN_SLOT(bin)], amount);
    } else {
        add_to_bin(counts, bin, amount);
    }
}

void merge_local_bins(local const uint* bins, global uint* counts) {
    barrier(CLK_LOCAL_MEM_FENCE);
    TRACE(bins, LOCAL_SLOTS);
    for (uint bin = local_id(); bin < LOCAL_BINS; bin += GROUP_SIZE) {
        uint total = 0;
        for (uint copy = 0; copy < COPIES; ++copy) {
            total += bins[bin * COPIES + (bin + copy) % COPIES];
        }
        if (total != 0) {
            add_to_bin(counts, bin, total);
            TRACE_ACTIVE();
        }
    }
}
