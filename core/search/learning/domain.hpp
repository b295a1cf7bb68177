#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <vector>

namespace kernelscope {

/// A position on each axis.
using Levels = std::vector<std::size_t>;

/// What a learning search may choose from. A candidate is one number, whose digits are its levels.
struct Domain {
    std::vector<std::vector<double>> axes; ///< The value of each level, which is NaN for a word.
    std::function<bool(const Levels&)> allows;
    /// Returns an allowed combination.
    std::function<Levels(std::mt19937_64&)> draw;
    /// A dearer test, which only the search's final choice has to pass.
    std::function<bool(std::size_t)> canRun = [](std::size_t /*candidate*/) { return true; };

    [[nodiscard]] std::size_t candidateAt(const Levels& levels) const {
        std::size_t candidate = 0;
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            candidate = (candidate * axes[axis].size()) + levels[axis];
        }
        return candidate;
    }

    [[nodiscard]] Levels levelsOf(std::size_t candidate) const {
        Levels levels(axes.size());
        for (std::size_t axis = axes.size(); axis > 0; --axis) {
            levels[axis - 1] = candidate % axes[axis - 1].size();
            candidate /= axes[axis - 1].size();
        }
        return levels;
    }
};

} // namespace kernelscope
