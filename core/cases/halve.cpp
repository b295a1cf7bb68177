// The case `halve`. Its variants are those of all element-wise cases, in elementwise.cpp, so this file only
// says what happens to one element: as the macro APPLY for the kernels, and as `halved` for the host.

#include "cases/catalogue.hpp"
#include "cases/elementwise.hpp"
#include "cases/host_parallel.hpp"

namespace kernelscope {
namespace {

constexpr auto halved = []<typename T>(T value) { return static_cast<T>(value / 2); };

class Halve : public BuiltInCase {
public:
    Halve()
        : BuiltInCase(
              elementwiseFacts("halve", "Applies x /= 2 to every element, in place.", ElementType::I32)) {}

    /// The range includes negative values, for which a division (rounding toward zero) differs from a shift.
    [[nodiscard]] ValueRange inputRange(const Problem& /*problem*/) const override { return {-1000, 1001}; }

    [[nodiscard]] std::vector<PlannedBuffer> outputs(const Problem& problem) const override {
        return {{"output", PlannedBuffer::Role::InPlace, problem.type, problem.size}};
    }

    void prepare(PlanBuilder& plan) const override {
        if (isFloat(plan.problem().type)) {
            // OpenCL allows a float division an error of 2.5 ULP, while multiplying by 0.5 is exact.
            plan.define("APPLY(x)", "((x) * (T)0.5f)");
        } else {
            plan.define("APPLY(x)", "((x) / (T)2)");
        }
        // The shared kernels use APPLY_16 for a vector of 16 elements, where the same expression serves.
        plan.define("APPLY_16", "APPLY");
    }

    [[nodiscard]] HostSolver hostSolver(const Problem& /*problem*/) const override {
        return hostTransform(halved);
    }

    void reference(const Problem& /*problem*/, ArrayView input, const Expect& expect) const override {
        expectEach(input, expect, halved);
    }
};

} // namespace

const BuiltInCase& halveCase() {
    static const Halve instance;
    return instance;
}

} // namespace kernelscope
