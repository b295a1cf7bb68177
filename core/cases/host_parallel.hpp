#pragma once

#include "cases/host_solver.hpp"
#include "parallel/parallel.hpp"

namespace kernelscope {

#ifdef __x86_64__
/// `flatten` inlines all of `loop` into this function, so that it is compiled for these instruction sets.
template <typename Loop>
[[gnu::target("avx2,bmi2"), gnu::flatten]] void withAvx2(const Loop& loop) {
    loop();
}
#endif

/// Runs `loop` with AVX2 if the CPU has it. The program must run on any x86-64, but a baseline limited to
/// 128-bit vectors would be too easy to beat. The loops are memory-bound, so wider vectors would add little.
template <typename Loop>
void vectorised(const Loop& loop) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        withAvx2(loop);
        return;
    }
#endif
    loop();
}

/// Splits `size` elements into blocks, and calls `action(block, first, count)` for each, on all cores.
template <typename Action>
void forEachBlock(std::uint64_t size, std::uint64_t blockSize, const Action& action) {
    forEachPart(divideRoundingUp(size, blockSize), /*grainSize=*/1, [&](IndexRange blocks) {
        for (std::uint64_t block = blocks.first; block < blocks.end; ++block) {
            vectorised([&] {
                const std::uint64_t first = block * blockSize;
                action(block, first, std::min(blockSize, size - first));
            });
        }
    });
}

template <typename T>
T* elementsOf(std::span<std::byte> bytes) {
    return reinterpret_cast<T*>(bytes.data());
}

/// The host baseline of an element-wise case: out[i] = operation(in[i]).
template <typename Operation>
HostSolver hostTransform(const Operation& operation) {
    return {[operation](ArrayView input, HostSolver::Outputs outputs) {
        input.visit([&]<typename T>(std::span<const T> values) {
            constexpr std::uint64_t elementsPerBlock = 16384;
            forEachBlock(values.size(), elementsPerBlock,
                         [&](std::uint64_t, std::uint64_t first, std::uint64_t count) {
                             const T* in = values.data() + first;
                             T* out = elementsOf<T>(outputs[0]) + first;
#pragma omp simd
                             for (std::uint64_t index = 0; index < count; ++index) {
                                 out[index] = operation(in[index]);
                             }
                         });
        });
    }};
}

} // namespace kernelscope
