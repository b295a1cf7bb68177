#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <vector>

namespace kernelscope {

/// One level for each axis. A level is the index of a value on its axis: 2 means a parameter's third value.
using Levels = std::vector<std::size_t>;

/// What a learning search may choose from. A candidate is one number, whose digits are its levels: with axes
/// of 3 and 4 levels, the levels {2, 1} are the candidate 2 * 4 + 1.
struct Domain {
    /// For each axis, the value of each level. It is NaN for a value that is not a number, such as a type's
    /// name.
    std::vector<std::vector<double>> axes;
    /// Whether the constraints allow a combination.
    std::function<bool(const Levels&)> allows;
    /// Returns a random allowed combination.
    std::function<Levels(std::mt19937_64&)> draw;
    /// Whether the device can run a candidate. This is slow, so it is called only for a candidate that is
    /// about to be chosen.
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
