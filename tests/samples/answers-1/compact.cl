// A copy of the variant compact:flag-scan-scatter.
// Exercise: compact.
//
// Keep the elements for which is_kept() holds, in
// order. `flag` runs first, and then a scan turns its
// flags into `places`: for each element, how many
// before it are kept. Write `compact`. It must also
// store the number of kept elements in *count. The
// grid may be of any size.
//
// item_id() is this work-item's number in the grid,
// and item_count() the number of work-items.

#include "compact/predicate.cl"
#include "scan/padded.cl"

KERNEL void flag(global const T* in, ulong n, global Sum* flags) {
    for (ulong i = item_id(); i < n; i += item_count()) {
        flags[i] = is_kept(in[i]) ? 1 : 0;
    }
}

KERNEL void compact(global const T* in, global T* out, global ulong* count, ulong n,
                    global const Sum* places) {
    for (ulong i = item_id(); i < n; i += item_count()) {
        const bool stays = is_kept(in[i]);
        if (stays) {
            out[places[i]] = in[i];
        }
        if (i + 1 == n) {
            *count = places[i] + (stays ? 1 : 0);
        }
    }
}
