#pragma once

#include "jobs/file/job_file.hpp"
#include "model/job.hpp"

#include <vector>

namespace kernelscope {

/// The candidates of one variant: every combination of the levels of some axes.
struct Lattice {
    struct Axis {
        std::size_t levels = 1;
        bool isOrdered = true; ///< Otherwise every level is next to every other.
    };

    std::vector<Axis> axes;          ///< The last varies fastest.
    std::size_t first = 0;           ///< Position in SearchSpace::candidates.
    std::vector<std::size_t> starts; ///< Positions of the candidates to try first.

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
        Refused,  ///< It breaks a constraint, which is known without building it.
        Redundant ///< It launches what another candidate does.
    };

    struct Candidate {
        Workload workload;
        Standing standing = Standing::Viable;
    };

    DeviceInfo device;
    Job job; ///< What all candidates share.
    std::vector<Candidate> candidates;
    std::vector<Lattice> lattices;
    std::optional<std::size_t> standard;  ///< The candidate that `auto` would run.
    std::vector<JobParameter> parameters; ///< A job file's, which are the axes of its lattice.

    [[nodiscard]] Job jobOf(std::size_t candidate) const {
        Job one = job;
        one.workload = candidates.at(candidate).workload;
        return one;
    }

    [[nodiscard]] std::size_t viableCount() const {
        return static_cast<std::size_t>(
            std::ranges::count(candidates, Standing::Viable, &Candidate::standing));
    }
};

} // namespace kernelscope
