#pragma once

#include "jobs/file/expression.hpp"
#include "jobs/file/job_file.hpp"

#include <functional>
#include <random>

namespace kernelscope {

/// A walk of this length takes a second or two.
inline constexpr std::uint64_t maxTries = 5'000'000;

/// Walks through the combinations of some axes. A constraint is tested as soon as its names have values,
/// which skips all the combinations below one that breaks it. Throws InputError if one cannot be evaluated.
class Walk {
public:
    /// The position of each axis's value.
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
        std::vector<std::optional<Number>> numbers;
    };

    End from(std::size_t depth, const Visit& visit, std::mt19937_64* random);
    void set(std::size_t axis, std::size_t position);
    [[nodiscard]] bool passes(std::size_t depth) const;

    std::vector<Axis> axes_;
    Variables variables_;
    std::vector<std::vector<Test>> tests_; ///< By the number of axes that need a value first.
    std::vector<std::size_t> positions_;
    std::uint64_t triesLeft_ = 0;
};

} // namespace kernelscope
