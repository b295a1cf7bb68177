// The case `copy`. Its variants are those of all element-wise cases, in elementwise.cpp, so this file only
// says what happens to one element: nothing.

#include "cases/catalogue.hpp"
#include "cases/elementwise.hpp"
#include "cases/host_parallel.hpp"

namespace kernelscope {
namespace {

class Copy : public BuiltInCase {
public:
    Copy()
        : BuiltInCase(elementwiseFacts(
              "copy", "Copies the input. Its rate on a large buffer is the device's ceiling.",
              ElementType::U32)) {}

    [[nodiscard]] std::vector<PlannedBuffer> outputs(const Problem& problem) const override {
        return {{"output", PlannedBuffer::Role::Output, problem.type, problem.size}};
    }

    void prepare(PlanBuilder& plan) const override {
        // The elementwise cases share their kernels, and differ in these two macros. APPLY maps one element,
        // and APPLY_16 a vector of 16.
        plan.define("APPLY(x)", "(x)");
        plan.define("APPLY_16", "APPLY");
    }

    [[nodiscard]] HostSolver hostSolver(const Problem& /*problem*/) const override {
        return hostTransform(std::identity());
    }

    [[nodiscard]] std::uint64_t operations(const Problem& /*problem*/) const override { return 0; }

    void reference(const Problem& /*problem*/, ArrayView input, const Expect& expect) const override {
        expectEach(input, expect, std::identity());
    }
};

} // namespace

const BuiltInCase& copyCase() {
    static const Copy instance;
    return instance;
}

} // namespace kernelscope
