#pragma once

#include "jobs/file/expression.hpp"
#include "jobs/file/job_file.hpp"

#include <functional>
#include <random>

namespace kernelscope {

/// The limit for one walk, which then takes a second or two. A try gives one value to one axis.
inline constexpr std::uint64_t maxTries = 5'000'000;

/// Walks depth first through the combinations of some axes (sizes or parameters). A constraint is tested as
/// soon as its names have values. If it fails, all combinations that start with those values are skipped.
/// Throws InputError if a constraint cannot be evaluated.
class Walk {
public:
    /// A combination: for each axis, the position of its value in JobAxis::values.
    using Positions = std::span<const std::size_t>;
    /// Returns whether to go on.
    using Visit = std::function<bool(Positions)>;

    enum class End : std::uint8_t { Finished, Stopped, OutOfTries };

    /// `fixed` has the values of the names that are not among the axes.
    Walk(const JobFile& file, std::span<const JobAxis> axes, std::span<const LocatedText> constraints,
         Variables fixed = {});

    /// Visits the combinations that meet the constraints. Each value that an axis takes costs one of the
    /// `tries`. With `random`, each axis starts at a random value.
    End run(std::uint64_t tries, const Visit& visit, std::mt19937_64* random = nullptr);
    [[nodiscard]] std::uint64_t triesLeft() const { return triesLeft_; }

    /// Whether this one combination meets the constraints.
    bool allows(Positions positions);

private:
    struct Test {
        Expression condition;
        SourceLine place;
    };

    struct Axis {
        std::string name;
        std::vector<std::optional<Number>> numbers; ///< One for each value. Empty for a word.
    };

    End walkFrom(std::size_t depth, const Visit& visit, std::mt19937_64* random);
    void setValue(std::size_t axis, std::size_t position);
    /// Whether the constraints hold that can first be tested once `depth` axes have values.
    [[nodiscard]] bool meetsConstraintsAt(std::size_t depth) const;

    std::vector<Axis> axes_;
    Variables variables_;
    /// Entry d has the constraints that can first be tested once the first d axes have values.
    std::vector<std::vector<Test>> tests_;
    std::vector<std::size_t> positions_;
    std::uint64_t triesLeft_ = 0;
};

} // namespace kernelscope
