// Measures the rate of atomic additions. With a `spread` of 1, each work-item has a counter of its own, and
// with 0 all of them contend for one. It is an argument, because a compiler that sees one address for a whole
// wave adds the lanes' terms up first, and makes a single atomic addition.

#include "common/indexing.cl"

KERNEL void add_globally(global const uint* terms, ulong n, ulong spread, ulong rounds,
                         global uint* counters) {
    const ulong item = item_id();
    if (item < n) {
        const uint term = terms[item];
#pragma unroll 8
        for (uint round = 0; round < (uint)rounds; ++round) {
            atomic_add(&counters[item * spread], term);
        }
    }
}

// Here only the work-items of one group can contend.
KERNEL void add_locally(global const uint* terms, ulong n, ulong spread, ulong rounds,
                        global uint* counters) {
    local uint ofGroup[GROUP_SIZE];
    const ulong item = item_id();
    ofGroup[local_id()] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < n) {
        const uint term = terms[item];
#pragma unroll 8
        for (uint round = 0; round < (uint)rounds; ++round) {
            atomic_add(&ofGroup[local_id() * (uint)spread], term);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ofGroup[local_id()] != 0) {
        atomic_add(&counters[item * spread], ofGroup[local_id()]);
    }
}
