#pragma once

#include "oclgrind_api.hpp"
#include "program_map.hpp"

namespace kernelscope {

/// Takes one work-item through one loop, and skips most rounds of a long one.
///
/// The rounds are divided into stretches that grow longer, and one round from the middle of each stands for
/// all of it. The loop's counters are moved on to match. The stretches do not depend on the loop's length, so
/// lanes with different lengths still run the same rounds. The very last round is run too, and counts for
/// nothing, so that the counters end with their true values.
class LoopSampler {
public:
    explicit LoopSampler(const ProgramMap::Loop& loop) : loop_(&loop), steps_(loop.shape.counters.size()) {}

    void startNextRound();
    /// May change `result`, to move a counter on or to end the loop.
    void executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                  oclgrind::TypedValue result);

    [[nodiscard]] const ProgramMap::Loop& loop() const { return *loop_; }
    [[nodiscard]] std::uint64_t round() const { return round_; }
    /// How many rounds the current one stands for.
    [[nodiscard]] double weight() const { return real(weight_); }
    [[nodiscard]] bool hasSkipped() const { return hasSkipped_; }

private:
    [[nodiscard]] std::uint64_t endOfStretch(std::uint64_t start) const;
    [[nodiscard]] std::uint64_t sampleOfStretch(std::uint64_t start) const;
    void predictLength(const oclgrind::WorkItem& item);
    /// Adds to a counter's value what the skipped rounds would have added.
    void advanceIfCounter(const llvm::PHINode& phi, oclgrind::TypedValue value);

    const ProgramMap::Loop* loop_;
    std::vector<std::uint64_t> steps_;   ///< What a round adds to each counter.
    std::array<std::int64_t, 3> gaps_{}; ///< Between the two sides of the exit test, in the first rounds.
    std::uint64_t length_ = 0;           ///< 0 while the loop is to run in full.
    std::uint64_t round_ = 0;
    std::uint64_t covered_ = 1; ///< How many rounds the ones that have run stand for.
    std::uint64_t weight_ = 1;
    std::uint64_t skipped_ = 0; ///< How many rounds were skipped just before the current one.
    bool hasSkipped_ = false;
};

} // namespace kernelscope
