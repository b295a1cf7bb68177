#pragma once

#include "group_tally.hpp"
#include "inspect/instruments/simulator_link.hpp"
#include "oclgrind_api.hpp"
#include "value_flow.hpp"

#include <unordered_set>

namespace kernelscope {

/// Watches one launch. It chooses a sample of the work-groups, stops any that run too long, and scales their
/// costs up to the whole grid.
class LaunchWatch {
public:
    LaunchWatch(const oclgrind::KernelInvocation& invocation, const SimulationOrder& order);

    // The plugin passes Oclgrind's events on to the next six methods.
    void groupBegan(const oclgrind::WorkGroup& group);
    void executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                  const oclgrind::TypedValue& result);
    void accessed(const oclgrind::WorkItem& item, const oclgrind::Memory& memory, MemoryOperation operation,
                  std::uint64_t address, std::uint64_t width);
    void barrierPassed();
    void groupEnded();
    void errorReported(std::string_view error);

    [[nodiscard]] SimulatedLaunch outcome() const;

private:
    /// The global atomics of one place in the source.
    struct Atomics {
        std::uint64_t count = 0;
        std::unordered_set<std::uint64_t> addresses;
    };

    /// Makes `item` the current work-item, and returns its path. If the work-item has just entered a block,
    /// that block is added to the tally.
    ItemPath& follow(const oclgrind::WorkItem& item);
    /// Sets `hasSampledALoop_`, and perhaps `firstGroupDoesAllWork_`, if the innermost loop has skipped
    /// rounds.
    void noteSkippedRounds(const ItemPath& path);
    /// Fills in `arrayNames_` for the kernel's global buffers and the group's local arrays.
    void nameArrays(const oclgrind::WorkGroup& group);
    /// Passes an access to local memory on to the work-item's ValueFlow. A store is also added to the
    /// outcome.
    void followValue(const oclgrind::WorkItem& item, const GroupTally::Access& access, std::uint64_t element);
    void addCaveat(const Diagnostic& caveat);
    [[nodiscard]] SourceLine placeOfLoop(const ItemPath& path) const;
    /// Ends a launch that has run too long. What has been counted stays, with a caveat. If not even one wave
    /// has been counted, the launch fails.
    [[noreturn]] void stopAtLimit(const ItemPath& path);
    /// Ends the launch at once, by throwing an exception that Oclgrind catches.
    [[noreturn]] void stop();

    oclgrind::KernelInvocation& invocation_;
    SimulationOrder order_;
    std::uint64_t groupCount_;
    std::vector<std::uint64_t> sample_; ///< The groups to simulate, in order.
    ProgramMap program_;
    std::map<std::pair<MemorySpace, std::size_t>, std::string> arrayNames_; ///< By Oclgrind's buffer number.
    std::map<std::pair<std::size_t, std::uint64_t>, Atomics> atomics_;      ///< By line and site.
    std::vector<std::vector<LineCost>> endedGroups_; ///< The costs of each group that has ended.
    std::uint64_t instructions_ = 0;                 ///< Those that have been simulated, over all work-items.
    /// Whether the kernel polls global memory in a loop. The sample is then the grid's first groups.
    bool mayWaitForGroups_ = false;
    /// Whether the groups draw their work from one counter in global memory. In the simulator the first group
    /// then does the work of all, so its costs are not scaled up.
    bool firstGroupDoesAllWork_ = false;
    bool hasSampledALoop_ = false;
    /// Set by stop(), whose exception Oclgrind reports as a fatal error although the kernel is not at fault.
    bool isStopped_ = false;
    SimulatedLaunch outcome_;

    // The group that is running.
    GroupTally tally_;
    std::vector<ItemPath> paths_;
    std::vector<ValueFlow> flows_; ///< Empty unless values are followed.
    std::uint64_t barriersPassed_ = 0;
    const oclgrind::WorkItem* item_ = nullptr; ///< The work-item that ran last.
    std::uint64_t itemNumber_ = 0;             ///< Its flat number within the group.
};

} // namespace kernelscope
