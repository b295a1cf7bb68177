#pragma once

#include "model/line_costs.hpp"

namespace kernelscope {

// How the worker talks to the plugin that Oclgrind has loaded into the same process.

/// What the plugin is to do in the next launch.
struct SimulationOrder {
    LineOptions options;
    /// No further group is started once the launch has run this many instructions, over all its work-items.
    std::uint64_t instructionBudget = 0;
};

/// What the plugin has seen of one launch.
struct SimulatedLaunch {
    std::vector<LineCost> lines;  ///< Scaled to all groups. The files have the compiler's names.
    std::uint64_t seenGroups = 0; ///< The groups that ran within the budget.
    /// Values that work-items stored in local memory, each with the elements from which it was computed.
    std::vector<LocalWrite> writes;
    std::vector<ItemAccess> itemAccesses;
    double busiestWaveCycles = 0;
    std::vector<Diagnostic> caveats;
    std::optional<Diagnostic> failure; ///< Why there are no costs.
};

/// The plugin implements this, and the worker calls it around each launch.
class SimulatorLink {
public:
    virtual ~SimulatorLink() = default;

    virtual void watchNextLaunch(const SimulationOrder& order) = 0;
    /// Call it once that launch has ended.
    virtual SimulatedLaunch takeLaunch() = 0;
};

/// The plugin exports a function of this name and type.
inline constexpr auto simulatorLinkName = "kernelscopeSimulator";
using SimulatorLinkFunction = SimulatorLink* (*)();

} // namespace kernelscope
