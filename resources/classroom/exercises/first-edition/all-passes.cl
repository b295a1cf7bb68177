// Runs the passes of compact.cl in one launch of one group, since a reference kernel stands in for one launch.

kernel void flag(global const T* in, ulong n, global Sum* flags);
kernel void compact(global const T* in, global T* out, global ulong* count, ulong n, global const Sum* places);

kernel void all_passes(global const T* in, global T* out, global ulong* count, ulong n, global Sum* places) {
    flag(in, n, places);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        Sum kept = 0;
        for (ulong i = 0; i < n; ++i) {
            const Sum own = places[i];
            places[i] = kept;
            kept += own;
        }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    compact(in, out, count, n, places);
}
