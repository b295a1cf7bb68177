#pragma once

#include "cases/built_in_case.hpp"
#include "plan/plan_builder.hpp"

namespace kernelscope {

/// The facts of a case that maps each element to one of the same type. Such cases share their kernels, and
/// differ only in two macros that they define: APPLY(x) for one element, and APPLY_16(x) for a vector of 16.
BuiltInCase::Facts elementwiseFacts(std::string name, std::string description, ElementType defaultType);

/// The reference implementation for an element-wise case.
template <typename Operation>
void expectEach(ArrayView input, const Expect& expect, const Operation& operation) {
    input.visit([&]<typename T>(std::span<const T> values) {
        std::vector<T> answers(std::min<std::uint64_t>(pieceSize, values.size()));
        forEachPiece(values, [&](std::span<const T> piece) {
            std::ranges::transform(piece, answers.begin(), operation);
            expect({.values = ArrayView::of<T>(std::span(answers).first(piece.size()))});
        });
    });
}

} // namespace kernelscope
