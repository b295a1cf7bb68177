// A sum of any number of terms. For floats it carries its own rounding error along (Kahan), so the result
// is as good from one work-item that adds a billion terms as from a billion that add one.
//
// The host defines Sum. Integer sums are unsigned, because only unsigned overflow is defined to wrap.

typedef struct {
    Sum value;
    Sum excess;
} RunningSum;

void accumulate(RunningSum* sum, Sum term) {
#if SUM_IS_FLOAT
    const Sum corrected = term - sum->excess;
    const Sum next = sum->value + corrected;
    // Infinity minus infinity would turn an infinite sum into NaN.
    sum->excess = isfinite(next) ? (next - sum->value) - corrected : 0;
    sum->value = next;
#else
    sum->value += term;
#endif
}
