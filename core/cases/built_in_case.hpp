#pragma once

#include "cases/host_solver.hpp"
#include "model/job.hpp"
#include "plan/generator.hpp"
#include "plan/launch_plan.hpp"
#include "plan/variant.hpp"

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace kernelscope {

/// One piece of the correct output. A reference delivers the pieces in order, so that the whole output, which
/// can be several times the size of the input, never has to fit in host memory.
struct Expected {
    std::size_t output = 0; ///< Position among the plan's buffers, which start with the outputs.
    ArrayView values;
    /// For a float sum: the sum of its terms' magnitudes, which scales the error bound. Empty if exact.
    std::span<const double> magnitudes;
    /// For a user's kernel: each element's scale, as Tolerance::boundAt() takes it. Usually empty.
    std::span<const float> scales;
};

/// Receives the pieces of the correct output from a reference.
using Expect = std::function<void(const Expected&)>;

/// The maximum number of elements in one Expected. A piece of this size is still cached when it is compared.
inline constexpr std::uint64_t pieceSize = 1U << 20U;

/// A setting of a case. It becomes a command-line option and a field in the GUI.
struct ParameterSpec {
    std::string name;      ///< The option is --NAME.
    std::string label;     ///< For the field in the window.
    std::string valueName; ///< The placeholder in --help, such as "N".
    std::string help;
    std::string automatic; ///< What an empty value means, in a few words.
};

/// A built-in problem: its input, its correct output, the bytes that it moves, and its implementations.
class BuiltInCase {
public:
    struct Facts {
        std::string name;
        std::string description;
        ElementType defaultType = ElementType::F32;
        std::vector<ParameterSpec> parameters;
        std::vector<Variant> variants; ///< In teaching order: each builds on the one before.
        /// The names of variants, fastest first. Without a kept tuning, `auto` takes the first that suits the
        /// device and the problem. It does not time them.
        std::map<DeviceFamily, std::vector<std::string>> preferred;
    };

    explicit BuiltInCase(Facts facts) : facts_(std::move(facts)) {}
    virtual ~BuiltInCase() = default;

    [[nodiscard]] const Facts& facts() const { return facts_; }
    [[nodiscard]] const std::string& name() const { return facts_.name; }

    /// Null if the case has no such variant.
    [[nodiscard]] const Variant* findVariant(std::string_view name) const;

    /// The names of the variants that `auto` tries on this device, fastest first.
    [[nodiscard]] const std::vector<std::string>& preferredVariants(const DeviceInfo& device) const;

    /// As preferredVariants(), but a case may put another variant first for an unusual problem.
    [[nodiscard]] virtual std::vector<std::string> preferredVariantsFor(const Problem& /*problem*/,
                                                                        const DeviceInfo& device) const {
        return preferredVariants(device);
    }

    /// Validates the given parameters, and fills in defaults for the rest. Throws InputError.
    [[nodiscard]] virtual Parameters resolveParameters(const Parameters& given, ElementType type,
                                                       const DataSource& data) const;

    /// The range that generated input is drawn from.
    [[nodiscard]] virtual ValueRange inputRange(const Problem& problem) const;

    /// The range of the other inputs that an edited kernel is validated with. Empty if any values will do.
    /// Those are inputs besides the timed ones, and run after the timing.
    [[nodiscard]] virtual std::optional<ValueRange> rangeOfOtherInputs(const Problem& /*problem*/) const {
        return std::nullopt;
    }

    /// The buffers that hold the answer. The first is the one that a user would want saved.
    [[nodiscard]] virtual std::vector<PlannedBuffer> outputs(const Problem& problem) const = 0;

    /// The type in which kernels keep an element of `type` in registers. It determines how many fit there.
    [[nodiscard]] virtual ElementType heldType(ElementType type) const { return type; }

    /// Adds the defines that all of the case's variants need.
    virtual void prepare(PlanBuilder& plan) const = 0;

    /// Computes the correct outputs plainly and sequentially, and passes them to `expect` piece by piece.
    virtual void reference(const Problem& problem, ArrayView input, const Expect& expect) const = 0;

    /// The baseline: what a careful programmer would write for this CPU in C++.
    [[nodiscard]] virtual HostSolver hostSolver(const Problem& problem) const = 0;

    /// The bytes that any implementation must move. `answerBytes` is the size of the correct first output.
    [[nodiscard]] virtual std::uint64_t bytesMoved(const Problem& problem, std::uint64_t answerBytes) const;
    /// The additions, multiplications or comparisons that any solution must make, whatever the type.
    [[nodiscard]] virtual std::uint64_t operations(const Problem& problem) const;

private:
    Facts facts_;
};

/// Calls `action` with each piece of `values` in turn.
template <typename T, typename Action>
void forEachPiece(std::span<const T> values, const Action& action) {
    for (std::uint64_t first = 0; first < values.size(); first += pieceSize) {
        action(values.subspan(first, std::min<std::uint64_t>(pieceSize, values.size() - first)));
    }
}

} // namespace kernelscope
