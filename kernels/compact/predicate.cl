// Which elements compaction keeps. An element's index in the output is the number of kept elements before it,
// so compaction is an exclusive scan in which a kept element counts 1 and any other 0.
//
// KEEPS_ALL is 1 when the limit is above every value of T, so that LIMIT cannot represent it.

#include "common/cpu.cl"

bool is_kept(T value) {
    return KEEPS_ALL || value < LIMIT;
}

Sum contribution(T value) {
    return is_kept(value);
}

// A vector comparison gives -1 in each lane where it is true, so the result is negated.
#define contributions(values) (KEEPS_ALL ? (Sum16)1 : -to_sum16((values) < LIMIT))
