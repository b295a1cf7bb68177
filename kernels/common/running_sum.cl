// A running sum. Floats use Kahan summation: `excess` holds the rounding error of the last addition, and the
// next one corrects for it. Accuracy therefore hardly depends on how many terms one work-item adds.
//
// For integers Sum is unsigned, because only unsigned overflow is defined to wrap.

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
