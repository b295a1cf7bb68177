#pragma once

#include "group_tally.hpp"
#include "inspect/instruments/simulator_link.hpp"
#include "oclgrind_api.hpp"
#include "value_flow.hpp"

#include <unordered_set>

namespace kernelscope {

/// Watches one launch: it chooses the groups, keeps their time in bounds, and scales their costs up to the
/// grid.
class LaunchWatch {
public:
    LaunchWatch(const oclgrind::KernelInvocation& invocation, const SimulationOrder& order);

    void groupBegan(const oclgrind::WorkGroup& group);
    void executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                  const oclgrind::TypedValue& result);
    void accessed(const oclgrind::WorkItem& item, const oclgrind::Memory& memory, MemoryOperation operation,
                  std::uint64_t address, std::uint64_t width);
    void barrierPassed();
    void groupEnded();
    void reported(std::string_view error);

    [[nodiscard]] SimulatedLaunch outcome() const;

private:
    struct Atomics {
        std::uint64_t count = 0;
        std::unordered_set<std::uint64_t> addresses;
    };

    ItemPath& follow(const oclgrind::WorkItem& item);
    void nameArrays(const oclgrind::WorkGroup& group);
    void followValue(const oclgrind::WorkItem& item, const GroupTally::Access& access, std::uint64_t element);
    void addCaveat(const Diagnostic& caveat);
    [[nodiscard]] SourceLine placeOfLoop(const ItemPath& path) const;
    [[noreturn]] void stopAtLimit(const ItemPath& path);
    [[noreturn]] void stop();

    oclgrind::KernelInvocation& invocation_;
    SimulationOrder order_;
    std::uint64_t groupCount_;
    std::vector<std::uint64_t> sample_;
    ProgramMap program_;
    std::map<std::pair<MemorySpace, std::size_t>, std::string> arrayNames_;
    std::map<std::pair<std::size_t, std::uint64_t>, Atomics> atomics_; ///< By line and site.
    std::vector<std::vector<LineCost>> groups_;
    std::uint64_t instructions_ = 0;
    bool talksToOtherGroups_ = false;
    /// The groups draw their work from one counter. Run alone, the first does the work of all.
    bool drainsQueue_ = false;
    bool hasSampledALoop_ = false;
    bool isStopped_ = false;
    SimulatedLaunch outcome_;

    // The group that is running.
    GroupTally tally_;
    std::vector<ItemPath> paths_;
    std::vector<ValueFlow> flows_; ///< Empty unless values are followed.
    std::uint64_t round_ = 0;
    const oclgrind::WorkItem* item_ = nullptr;
    std::uint64_t itemNumber_ = 0;
};

} // namespace kernelscope
