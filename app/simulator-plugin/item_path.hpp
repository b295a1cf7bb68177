#pragma once

#include "loop_sampler.hpp"

namespace kernelscope {

/// Follows one work-item through its calls and loops.
///
/// The simulator runs work-items one after another, so the lanes of a wave must be put together afterwards.
/// Two lanes run an instruction together if they reach it through the same calls and in the same round of
/// every loop around it. moment() sums that up in one number. Counting how often each lane has run the
/// instruction would go wrong as soon as one lane skips it in some round.
class ItemPath {
public:
    /// Call it at every instruction. If the work-item has just entered a block, it updates the loops that the
    /// work-item is in, and returns that block. Otherwise it returns null.
    const ProgramMap::Block* follow(const oclgrind::WorkItem& item, ProgramMap& program);
    /// Call it after every instruction. It follows calls and returns, and lets the LoopSampler of the current
    /// loop change `result`.
    void executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                  const oclgrind::TypedValue& result);

    /// A hash of `what`, a block or an instruction, with the calls and the loops' rounds that led to it.
    [[nodiscard]] std::uint64_t moment(const void* what) const;
    /// Starts a new moment. A cycle of gotos needs this, since LLVM does not see it as a loop with rounds.
    void startNewMoment();
    /// How many executions the current one stands for, since long loops are only sampled. It is 0 in a round
    /// that runs only to give a loop's counters their final values.
    [[nodiscard]] double weight() const { return frames_.back().weight; }
    /// Null outside all loops.
    [[nodiscard]] const LoopSampler* innermostLoop() const;

    /// Notes a volatile or atomic read. Returns whether the work-item is waiting for the value to change.
    bool isPolling(std::uint64_t address, std::uint64_t value);

private:
    /// A call or a loop that the work-item is in.
    struct Frame {
        std::uint64_t context = 0; ///< A hash of the calls and rounds up to here.
        double weight = 1;
        std::optional<LoopSampler> sampler; ///< Empty for a call.

        [[nodiscard]] const ProgramMap::Loop* loop() const {
            if (!sampler) {
                return nullptr;
            }
            return &sampler->loop();
        }
    };

    std::vector<Frame> frames_{1}; ///< It starts with one frame, for the kernel itself.
    bool isBetweenBlocks_ = true;
    std::pair<std::uint64_t, std::uint64_t> lastPoll_; ///< The address and the value.
    std::uint64_t repeatedPolls_ = 0;
};

} // namespace kernelscope
