// Measures the latency of a load. One work-item follows a chain of pointers that visits every cache line of
// the working set in a random order, so each load has to wait for the one before, and no prefetcher can help.
//
// The chain holds addresses and not indices, since turning an index into an address would add to each load's
// time. A line's first word is the address of the next line, and its second word is its place in the chain.

#include "common/indexing.cl"

// What one launch leaves for the next.
typedef struct {
    ulong linkedAt; // The chain's address when it was linked, or 0. A driver may move a buffer.
    ulong place;    // Where the chase has stopped. Starting anew would find the same few lines in the cache.
} Progress;

// `order` holds the number of the line at each place of the chain.
KERNEL void chase(global ulong* chain, global const uint* order, ulong lines, ulong loads,
                  global Progress* progress, global ulong* touched, global uint* distance) {
    const uint lid = local_id();
    const ulong linesToLink = progress->linkedAt == (uintptr_t)chain ? 0 : lines;
    for (ulong place = lid; place < linesToLink; place += GROUP_SIZE) {
        const ulong next = place + 1 == lines ? 0 : place + 1;
        global ulong* line = chain + (ulong)order[place] * LINE_WORDS;
        line[0] = (uintptr_t)(chain + (ulong)order[next] * LINE_WORDS);
        line[1] = place;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);

    // Reading the lines in the chain's order leaves the caches as a whole lap would, in far less time. Like
    // the linking, this happens only in the first launch, which is not timed.
    ulong sum = 0;
    for (ulong place = lid; place < linesToLink; place += GROUP_SIZE) {
        sum += chain[(ulong)order[place] * LINE_WORDS];
    }
    touched[lid] = sum;
    barrier(CLK_GLOBAL_MEM_FENCE);

    if (lid == 0) {
        const ulong start = progress->place;
        global const ulong* line = chain + (ulong)order[start] * LINE_WORDS;
#pragma unroll 32
        for (uint load = 0; load < (uint)loads; ++load) {
            line = (global const ulong*)(uintptr_t)line[0];
        }
        progress->linkedAt = (uintptr_t)chain;
        progress->place = line[1];
        distance[0] = (line[1] + lines - start) % lines;
    }
}
