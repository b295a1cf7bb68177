#pragma once

#include "base/diagnostic.hpp"
#include "model/custom_source.hpp"
#include "model/request.hpp"

#include <span>

namespace kernelscope {

// What each line of a kernel costs, from the simulator or from a GPU's counters. Every count is for the whole
// job. It is a real number, since it may be scaled up from a sample.

/// Rough costs in cycles of one compute unit of a large GPU. They only rank lines and findings, and predict
/// no time.
namespace cycles {
inline constexpr double instruction = 0.25; ///< A unit issues four at once.
inline constexpr double sector = 2; ///< A unit's share of the memory's rate is about 16 bytes a cycle.
inline constexpr double pass = 1;   ///< One pass over the banks of local memory.
inline constexpr double queuedAtomic = 2;
inline constexpr double barrier = 2;

constexpr double ofTransaction(MemorySpace space) {
    return space == MemorySpace::Global ? sector : pass;
}
} // namespace cycles

enum class MemoryOperation : std::uint8_t { Load, Store, Atomic };

template <>
struct EnumNames<MemoryOperation> {
    static constexpr std::array names{"load", "store", "atomic"};
};

/// One read, write or atomic of the source. A request is one execution of it by a wave (a warp), whose
/// work-items are its lanes. A transaction is a 32-byte sector of global memory, or one pass over the banks
/// of local memory.
struct AccessCost {
    MemorySpace space = MemorySpace::Global;
    MemoryOperation operation = MemoryOperation::Load;
    std::string array;      ///< Empty from the hardware, which does not know names.
    std::uint64_t site = 0; ///< Tells the accesses of one line apart, and puts them in order.

    double requests = 0;
    double transactions = 0;
    double ideal = 0; ///< The fewest transactions that could have carried the same bytes.
    double lanes = 0; ///< The lanes that took part, summed over the requests.
    /// Measures how the lanes of an atomic collide. For each request, take the largest number of lanes that
    /// share one address; this is the sum over all requests. 0 if it is not known.
    double collidingLaneSum = 0;
    /// For global atomics: the mean number of simulated operations for each distinct address.
    double operationsPerAddress = 0;
    MemoryRequest example; ///< The most wasteful request. It has no lanes if it is not known.
};

/// How often the hardware's sampler found a wave waiting on a line, for one reason.
struct Stall {
    std::string reason; ///< Nsight Compute's name, such as "long_sb".
    double samples = 0;
};

/// What one line of the source costs.
struct LineCost {
    SourceLine place;
    double waves = 0;            ///< The waves of all launches that ran the line.
    double instructions = 0;     ///< One instruction of one wave counts once.
    double laneInstructions = 0; ///< One instruction counts once for each lane that works.
    /// The instructions that would be left if each group's working lanes were packed into the fewest waves.
    double packedInstructions = 0;
    double barriers = 0;
    std::vector<AccessCost> accesses;
    /// For each wave of one group, a bit for each lane that works, at the line's most divergent moment.
    std::vector<std::uint64_t> exampleMasks;
    std::vector<Stall> stalls;
};

/// What the hardware says of a launch as a whole.
struct LaunchCounters {
    double timeUs = 0;   ///< As Nsight Compute measured it.
    double openclUs = 0; ///< The same launch's time under OpenCL, or 0 if that is not known.
    double occupancyPercent = 0;
    double possibleOccupancyPercent = 0;
    std::string occupancyLimit; ///< What limits the occupancy, such as "registers".
    double registers = 0;
    double readBytes = 0;
    double writtenBytes = 0;
    double l1HitPercent = 0;
    double l2HitPercent = 0;
};

/// A launch whose costs were counted. It runs `repeats` times, and each time is assumed to cost the same.
struct CostedLaunch {
    std::string kernel;
    std::uint64_t repeats = 1;
    std::uint64_t groups = 0;
    std::uint64_t groupSize = 0;
    std::uint64_t seenGroups = 0; ///< The work-groups from which the counts were scaled up.
    std::optional<LaunchCounters> counters;
    double busiestWaveCycles = 0; ///< From the simulator: the modelled cycles of the wave that has most.
};

/// A value that a work-item stored in local memory, and the elements from which it was computed.
struct LocalWrite {
    std::uint64_t round = 0; ///< The number of barriers before it.
    std::uint64_t item = 0;  ///< The work-item that stored it.
    std::uint64_t element = 0;
    double value = 0;
    std::vector<std::uint64_t> sources;
    SourceLine place;
};

/// One access of one work-item to global memory.
struct ItemAccess {
    std::uint64_t item = 0; ///< Its global id along X.
    MemoryOperation operation = MemoryOperation::Load;
    std::string array;
    std::uint64_t element = 0;
    SourceLine place;
};

enum class CostSource : std::uint8_t { Simulator, Hardware };

template <>
struct EnumNames<CostSource> {
    static constexpr std::array names{"simulator", "hardware"};
};

/// The settings for counting what each line of a job costs.
struct LineOptions {
    std::uint64_t wave = 32;
    bool followsValues = false; ///< Fills in LineCosts::writes. It is meant for one small group.
    bool followsItems = false;  ///< Fills in LineCosts::itemAccesses. It is meant for a few work-items.
    bool returnsReport = false; ///< Fills in LineCosts::report.
};

/// The costs of all lines of one job.
struct LineCosts {
    CostSource source = CostSource::Simulator;
    std::uint64_t wave = 32;
    bool emulatesWaves = false; ///< A built-in kernel uses barriers where a GPU would have wave operations.
    std::vector<CostedLaunch> launches;
    std::vector<LineCost> lines;   ///< Sorted by file and line.
    std::vector<SourceFile> files; ///< The source files that contain the lines.
    std::vector<Diagnostic> caveats;
    std::vector<LocalWrite> writes;
    std::vector<ItemAccess> itemAccesses;
    std::string report; ///< The bytes of Nsight Compute's file, if they were asked for.

    /// Adds `factor` times the counts of `more` to those of the same lines and accesses.
    void add(std::span<const LineCost> more, double factor);

    /// Null if the line has no costs.
    [[nodiscard]] const LineCost* find(const SourceLine& place) const;
    /// The line's code, without its indentation. Empty if it is not known.
    [[nodiscard]] std::string codeAt(const SourceLine& place) const;
    /// The share of a wave's lanes that work on the line, from 0 to 1.
    [[nodiscard]] double activeShare(const LineCost& line) const;
};

/// Whether `one` shows a flaw better than `other`. What counts first is the lanes of an atomic that have one
/// address, then the wasted transactions, and then the number of lanes.
bool isBetterExample(const MemoryRequest& one, const MemoryRequest& other, MemoryOperation operation);

/// How many fewer waves would be busy if the working lanes were packed together. `masks` has a bit for each
/// working lane of each wave, and `wave` is the number of lanes in a wave.
std::uint64_t needlessWaves(std::span<const std::uint64_t> masks, std::uint64_t wave);

} // namespace kernelscope
