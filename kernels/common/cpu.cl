// Helpers for CPU kernels. A CPU runs a work-item as a loop on one core, which is fastest on long contiguous
// runs of data in SIMD vectors. Each work-item therefore takes a block of ITEMS consecutive elements at a
// time. Such a block has nothing to do with CUDA's thread block.

#include "common/indexing.cl"

#define T16 PASTE(T, 16)
#define Sum16 PASTE(Sum, 16)
#define to_sum16 PASTE(convert_, Sum16)

// A grid-stride loop over blocks. `first` is the index of each block's first element.
#define FOR_EACH_BLOCK(first, n)                                                                             \
    for (ulong first = item_id() * ITEMS; first < (n); first += item_count() * ITEMS)

// A plain store first reads the cache line that it is about to overwrite. A streaming (non-temporal) store
// does not, which saves a third of a copy's memory traffic. It needs an aligned address, so it is used only
// when blocks start at multiples of 16 elements.
#if ITEMS % 16 == 0 && defined(__clang__)
#define LOAD_16(type, pointer) (*(global const PASTE(type, 16)*)(pointer))
#define STORE_16(type, pointer, vector) (*(global PASTE(type, 16)*)(pointer) = (vector))
#define STREAM_16(type, pointer, vector)                                                                     \
    __builtin_nontemporal_store(vector, (global PASTE(type, 16)*)(pointer))
#else
#define LOAD_16(type, pointer) vload16(0, pointer)
#define STORE_16(type, pointer, vector) vstore16(vector, 0, pointer)
#define STREAM_16 STORE_16
#endif
