// The arithmetic of rate.cl. `Values` has one or more numbers of the measured type, and `Words` as many of
// type uint.

#include "common/indexing.cl"

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

#if HALVES_IN_PTX // NVIDIA's GPUs have f16 arithmetic, but its OpenCL does not. `Values` is then a uint.

Values to_values(uint2 words) {
    Values pair;
    asm("{ .reg .f16 x, y; cvt.rn.f16.u32 x, %1; cvt.rn.f16.u32 y, %2; mov.b32 %0, {x, y}; }"
        : "=r"(pair)
        : "r"(words.x), "r"(words.y));
    return pair;
}

uint2 to_words(Values pair) {
    uint x, y;
    asm("{ .reg .f16 x, y; mov.b32 {x, y}, %2; cvt.rzi.u32.f16 %0, x; cvt.rzi.u32.f16 %1, y; }"
        : "=r"(x), "=r"(y)
        : "r"(pair));
    return (uint2)(x, y);
}

Values multiply_add_halves(Values value, Values factor, Values term) {
    asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(value) : "r"(factor), "r"(term));
    return value;
}
#define MULTIPLY_ADD multiply_add_halves

#else

#define MULTIPLY_ADD(value, factor, term) ((value) * (factor) + (term))
#define to_values PASTE(convert_, Values)

Words to_words(Values values) {
#if VALUES_ARE_LONGS
    // The upper halves are 0. If nothing used them, the compiler would compute in 32 bits.
    values += values >> 32;
#endif
    return PASTE(convert_, Words)(values);
}

#endif
