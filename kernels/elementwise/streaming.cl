// For CPUs: each work-item walks a long block in 16-wide vectors, which the prefetcher can follow, and
// writes past the cache, so the output's old contents are never read.
//
// The host defines APPLY(x) and APPLY_16(x): the square of x, half of it, or x itself.

#include "common/cpu.cl"

KERNEL void transform(global const T* in, global T* out, ulong n) {
    FOR_EACH_BLOCK(first, n) {
        const ulong end = min(n, first + ITEMS);
        ulong i = first;
        for (; i + 16 <= end; i += 16) {
            const T16 values = LOAD_16(T, in + i);
#if IN_PLACE // The line has just been read, so there is nothing to save.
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
