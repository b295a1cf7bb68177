// The textbook order-preserving compaction: write a flag for each element, scan the flags to get the output
// indices, and scatter the kept elements to them. Each step is simple and reusable, but the array of flags
// alone is written three times and read three times in global memory.

#include "compact/predicate.cl"
#include "scan/padded.cl"

KERNEL void flag(global const T* in, ulong n, global Sum* flags) {
    for (ulong i = item_id(); i < n; i += item_count()) {
        flags[i] = is_kept(in[i]);
        TRACE_ACTIVE();
    }
}

KERNEL void compact(global const T* in, global T* out, global ulong* count, ulong n,
                    global const Sum* places) {
    for (ulong i = item_id(); i < n; i += item_count()) {
        if (is_kept(in[i])) {
            out[places[i]] = in[i];
            TRACE_ACTIVE();
        }
        if (i == n - 1) {
            *count = places[i] + is_kept(in[i]);
        }
    }
}
