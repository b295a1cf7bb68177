#pragma once

#include "analysis/shown_rows.hpp"

namespace kernelscope {

/// The highest rates that one device allows, for a roofline.
struct Roof {
    /// A bandwidth in GB/s, or an arithmetic rate in 10^9 operations a second.
    struct Limit {
        std::string name; ///< Such as "copy", "memory", "L2" or "f32".
        double value = 0;
    };

    std::string key; ///< As deviceKeyOf() gives it.
    std::string title;
    /// The portrait's rate of reading memory. Without a portrait, it is the copy ceiling of the curves.
    Limit memory;
    std::optional<double> gflops; ///< The peak rate in f32. Only a summary has it.
    // Only a portrait has these.
    std::vector<Limit> caches;
    std::vector<Limit> otherTypes;
};

/// A roof for each device of the shown rows and summaries whose bandwidth is known.
std::vector<Roof> roofsOf(const ShownRows& shown);

} // namespace kernelscope
