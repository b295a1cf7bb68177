#pragma once

#include "oclgrind_api.hpp"
#include "program_map.hpp"

namespace kernelscope {

/// Follows one work-item through its calls and loops.
///
/// The simulator runs work-items one after another, so the lanes of a wave must be put together afterwards.
/// Two lanes run an instruction together if they reach it through the same calls and in the same round of
/// every loop around it. moment() sums that up in one number. Counting how often each lane has run the
/// instruction would go wrong as soon as one lane skips it in some round.
///
/// A long loop is ended early, and its last rounds then count for all that were left out.
class ItemPath {
public:
    /// Returns the block's facts if the work-item has just entered it, and else null.
    const ProgramMap::Block* follow(const oclgrind::WorkItem& item, ProgramMap& program);
    /// May change `result`, to end a loop. Returns whether it has.
    bool executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                  const oclgrind::TypedValue& result);

    [[nodiscard]] std::uint64_t moment(const void* what) const;
    /// Starts a new moment, for a cycle of gotos that is no proper loop.
    void moveOn();
    /// How many executions the current one stands for.
    [[nodiscard]] double weight() const { return frames_.back().weight; }
    /// Null outside all loops.
    [[nodiscard]] const ProgramMap::Loop* innermostLoop() const;

    /// Notes a volatile or atomic read. Returns whether the work-item is waiting for the value to change.
    bool isPolling(std::uint64_t address, std::uint64_t value);

private:
    struct Frame {
        const ProgramMap::Loop* loop = nullptr; ///< Null for a call.
        std::uint64_t context = 0;
        double weight = 1;
        std::uint64_t round = 0;

        // The difference between the two sides of the exit test.
        std::int64_t gap = 0;
        std::int64_t step = 0;
        std::uint64_t evenSteps = 0;

        double sampleWeight = 0; ///< For the rounds that stand for the rest; 0 if the loop runs to its end.
    };

    static bool endsEarly(Frame& frame, const oclgrind::WorkItem& item);

    std::vector<Frame> frames_{1};
    bool isBetweenBlocks_ = true;
    std::pair<std::uint64_t, std::uint64_t> polled_;
    std::uint64_t polls_ = 0;
};

} // namespace kernelscope
