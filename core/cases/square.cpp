// The case `square`. Its variants are those of all element-wise cases, in elementwise.cpp, so this file only
// says what happens to one element: as the macro APPLY for the kernels, and as `squared` for the host.

#include "cases/catalogue.hpp"
#include "cases/elementwise.hpp"
#include "cases/host_parallel.hpp"

namespace kernelscope {
namespace {

/// Integers are multiplied as unsigned, so that an overflow wraps, as it does in the kernels.
constexpr auto squared = []<typename T>(T value) {
    using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
    return static_cast<T>(static_cast<Wrapping>(value) * static_cast<Wrapping>(value));
};

class Square : public BuiltInCase {
public:
    Square()
        : BuiltInCase(elementwiseFacts("square", "Squares every element: out[i] = in[i] * in[i].",
                                       ElementType::F32)) {}

    [[nodiscard]] std::vector<PlannedBuffer> outputs(const Problem& problem) const override {
        return {{"output", PlannedBuffer::Role::Output, problem.type, problem.size}};
    }

    void prepare(PlanBuilder& plan) const override {
        // The kernels use APPLY on one element, and APPLY_16 on a vector of 16.
        //
        // For integers, the kernels' element type T is redefined as unsigned: the product has the same bits,
        // and only unsigned overflow is defined to wrap. The 1U stops a ushort from being promoted to a
        // signed int. Vectors are never promoted.
        plan.define("T", openclName(withoutSign(plan.problem().type)));
        plan.define("APPLY(x)", "(1U * (x) * (x))");
        plan.define("APPLY_16(x)", "((x) * (x))");
    }

    [[nodiscard]] HostSolver hostSolver(const Problem& /*problem*/) const override {
        return hostTransform(squared);
    }

    void reference(const Problem& /*problem*/, ArrayView input, const Expect& expect) const override {
        expectEach(input, expect, squared);
    }
};

} // namespace

const BuiltInCase& squareCase() {
    static const Square instance;
    return instance;
}

} // namespace kernelscope
