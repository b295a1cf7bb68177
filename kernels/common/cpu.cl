// On a CPU a work-item is a loop on one core. It does best on a long run of neighbouring elements, a block
// of ITEMS, in vectors as wide as its registers.

#include "common/indexing.cl"

#define T16 PASTE(T, 16)
#define Sum16 PASTE(Sum, 16)
#define to_sum16 PASTE(convert_, Sum16)

// Runs the next statement for the first element of every block that is this work-item's.
#define FOR_EACH_BLOCK(first, n)                                                                             \
    for (ulong first = item_id() * ITEMS; first < (n); first += item_count() * ITEMS)

// A plain store first reads the cache line that it is about to overwrite. A streaming store does not, which
// saves a third of a copy's traffic. It needs an aligned address.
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
