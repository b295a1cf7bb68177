// Which bin a value falls in, exactly, although a device's float division may be several ULP off.
//
// The host defines BINS, and FIRST and LAST: the smallest and the largest value of the type that count.
// `edges[b]` is the smallest value in bin b or above.

#include "common/indexing.cl"

bool is_counted(T value) {
    return value >= FIRST && value <= LAST; // false for NaN
}

uint bin_of(T value, global const T* edges) {
    const Offset offset = (Offset)value - (Offset)FIRST;
#ifdef BIN_SHIFT // Integers in bins whose width is a power of two.
    return offset >> BIN_SHIFT;
#else
    // An estimate that is off by less than MARGIN settles most values. The edges settle the rest.
    const Real estimate = (Real)offset * BINS_PER_UNIT + FIRST_POSITION;
    uint low = fmin(fmax(estimate - MARGIN, 0), LAST_BIN);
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

// From 2^32 elements on, a count is two words, since OpenCL 1.2 promises only 32-bit atomics.
void add_to_bin(global uint* counts, uint bin, uint amount) {
#if COUNT_BYTES == 8
    if (atomic_add(&counts[2 * bin], amount) > UINT_MAX - amount) {
        atomic_inc(&counts[2 * bin + 1]);
    }
#else
    atomic_add(&counts[bin], amount);
#endif
}
