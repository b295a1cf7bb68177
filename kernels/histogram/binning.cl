// Finds the bin of a value exactly. A float division would not do: OpenCL allows it an error of 2.5 ULP,
// which could put a value near an edge in the wrong bin.
//
// Values from FIRST to LAST, inclusive, are counted. `edges[b]` is the smallest value in bin b or above.

#include "common/indexing.cl"

bool is_counted(T value) {
    return value >= FIRST && value <= LAST; // false for NaN
}

uint bin_of(T value, global const T* edges) {
    const Offset offset = (Offset)value - (Offset)FIRST;
#ifdef BIN_SHIFT // The values are integers, and the bin width is a power of two.
    return offset >> BIN_SHIFT;
#elif defined(PERIOD_BINS) // Every PERIOD_VALUES integers fill exactly PERIOD_BINS bins.
    // The compiler turns a division by a constant into a multiplication.
    return (uint)offset * PERIOD_BINS / PERIOD_VALUES;
#else
    // The estimate is within MARGIN of the exact position, which usually leaves one possible bin. Otherwise a
    // binary search of `edges` decides. A range too wide to estimate in has 0 bins per unit, and its offsets
    // can be infinite.
    const Real estimate = BINS_PER_UNIT == 0 ? 0 : (Real)offset * BINS_PER_UNIT + FIRST_POSITION;
    uint low = convert_uint_sat(estimate - MARGIN);
    uint high = fmin(estimate + MARGIN, LAST_BIN);
    while (low < high) {
        const uint middle = (low + high + 1) / 2;
        if (value >= edges[middle]) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
#endif
}

// With 2^32 elements or more, counts have 64 bits. OpenCL 1.2 guarantees only 32-bit atomics, so this adds to
// the low word and carries into the high word on overflow.
void add_to_bin(global uint* counts, uint bin, uint amount) {
#if COUNT_BYTES == 8
    if (atomic_add(&counts[2 * bin], amount) > UINT_MAX - amount) {
        atomic_inc(&counts[2 * bin + 1]);
    }
#else
    atomic_add(&counts[bin], amount);
#endif
}
