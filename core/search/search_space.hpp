#pragma once

#include "search/job_space.hpp"

#include <vector>

namespace kernelscope {

/// The candidates of one built-in variant: every combination of the values (levels) on its axes.
struct Lattice {
    struct Axis {
        std::size_t levels = 1;
        bool isOrdered = true; ///< If false, all levels are neighbours of each other.
    };

    std::vector<Axis> axes; ///< The last varies fastest.
    std::size_t first = 0;  ///< The first candidate's index in SearchSpace::candidates.
    std::size_t start = 0;  ///< The index of the candidate to try first.

    [[nodiscard]] std::size_t size() const {
        std::size_t count = 1;
        for (const Axis& axis : axes) {
            count *= axis.levels;
        }
        return count;
    }
};

/// The ways in which one device might solve one problem.
struct SearchSpace {
    enum class Standing : std::uint8_t {
        Viable,
        Refused,  ///< It violates a constraint that can be checked without building.
        Redundant ///< It duplicates another launch, or a generated grid does not suit it.
    };

    struct Candidate {
        Workload workload;
        Standing standing = Standing::Viable;
    };

    DeviceInfo device;
    Job job; ///< What all candidates share.
    std::vector<Candidate> candidates;
    std::vector<Lattice> lattices;
    std::optional<std::size_t> standard; ///< The candidate that `auto` would run.
    /// A job file's candidates are here, and the three members above are empty.
    std::shared_ptr<const JobSpace> ofJobFile;

    [[nodiscard]] Job jobOf(std::size_t candidate) const {
        if (ofJobFile) {
            return ofJobFile->jobOf(candidate);
        }
        Job one = job;
        one.workload = candidates.at(candidate).workload;
        return one;
    }

    [[nodiscard]] bool isViable(std::size_t candidate) const {
        return ofJobFile ? ofJobFile->domain().canRun(candidate)
                         : candidates.at(candidate).standing == Standing::Viable;
    }

    [[nodiscard]] std::size_t viableCount() const {
        return ofJobFile ? ofJobFile->viableCount()
                         : static_cast<std::size_t>(
                               std::ranges::count(candidates, Standing::Viable, &Candidate::standing));
    }
};

} // namespace kernelscope
