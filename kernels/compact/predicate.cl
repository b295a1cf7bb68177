// Compaction is a scan of flags: the number of elements kept before one is its place in the output.
// The host defines LIMIT, and KEEPS_ALL when the limit lies above every value of the type.

#include "common/cpu.cl"

bool is_kept(T value) {
    return KEEPS_ALL || value < LIMIT;
}

Sum contribution(T value) {
    return is_kept(value);
}

// A true comparison of vectors is -1.
#define contributions(values) (KEEPS_ALL ? (Sum16)1 : -to_sum16((values) < LIMIT))
