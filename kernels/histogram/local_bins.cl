// A group's private copy of the histogram, in local memory. It holds the first LOCAL_BINS bins, which is all
// of them if they fit. Any further bins are counted directly in global memory.

#include "histogram/binning.cl"

// Each bin has COPIES adjacent counters. Neighbouring work-items use different ones, to avoid bank conflicts.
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
            // Each work-item starts at a different copy, to avoid bank conflicts.
            total += bins[bin * COPIES + (bin + copy) % COPIES];
        }
        if (total != 0) {
            add_to_bin(counts, bin, total);
            TRACE_ACTIVE();
        }
    }
}
