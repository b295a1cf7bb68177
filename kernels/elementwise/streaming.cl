// For CPUs: each work-item processes a long contiguous block in 16-wide vectors, a pattern that the hardware
// prefetcher can follow. Non-temporal stores bypass the cache, so the output's old contents are never read.
//
// APPLY(x) is the case's operation: it squares, halves or copies x. APPLY_16(x) does the same to a vector.

#include "common/cpu.cl"

KERNEL void transform(global const T* in, global T* out, ulong n) {
    FOR_EACH_BLOCK(first, n) {
        const ulong end = min(n, first + ITEMS);
        ulong i = first;
        for (; i + 16 <= end; i += 16) {
            const T16 values = LOAD_16(T, in + i);
#if IN_PLACE // The load has already cached this line, so a streaming store would save nothing.
            STORE_16(T, out + i, APPLY_16(values));
#else
            STREAM_16(T, out + i, APPLY_16(values));
#endif
        }
        for (; i < end; ++i) {
            out[i] = APPLY(in[i]);
        }
    }
}
