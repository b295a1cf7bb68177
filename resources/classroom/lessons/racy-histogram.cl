// Each work-item counts its elements in their bins.
#include "histogram/binning.cl"

KERNEL void histogram(global const T* in, ulong n, global uint* counts, global const T* edges) {
    for (ulong i = item_id(); i < n; i += item_count()) {
        if (is_counted(in[i])) {
            const uint bin = bin_of(in[i], edges);
            counts[bin] += 1;
        }
    }
}
