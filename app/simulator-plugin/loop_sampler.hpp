#pragma once

#include "oclgrind_api.hpp"
#include "program_map.hpp"

namespace kernelscope {

/// Takes one work-item through one loop, and skips most rounds (iterations, counted from 0) of a long one.
///
/// The rounds are divided into stretches that grow longer. One round near the middle of each stretch is run,
/// and stands for the whole stretch. The loop's counters are advanced over the skipped rounds. The stretches
/// do not depend on the loop's length, so lanes with different lengths still run the same rounds. The very
/// last round is run too, with a weight of 0 if it is counted already, so that the counters end with their
/// true values.
class LoopSampler {
public:
    explicit LoopSampler(const ProgramMap::Loop& loop) : loop_(&loop), steps_(loop.shape.counters.size()) {}

    /// Chooses the next round to run, and its weight. Call it whenever the work-item returns to the loop's
    /// header.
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
    /// The round after the last one of the stretch that begins with the round `start`.
    [[nodiscard]] std::uint64_t endOfStretch(std::uint64_t start) const;
    /// The round that is run for the stretch that begins with the round `start`.
    [[nodiscard]] std::uint64_t sampleOfStretch(std::uint64_t start) const;
    /// Call it at the exit test of each of the first three rounds. At the third, it sets `length_` if the
    /// loop is long and regular enough to be sampled.
    void predictLength(const oclgrind::WorkItem& item);
    /// Adds to a counter's value what the skipped rounds would have added.
    void advanceIfCounter(const llvm::PHINode& phi, oclgrind::TypedValue value);

    const ProgramMap::Loop* loop_;
    std::vector<std::uint64_t> steps_; ///< What a round adds to each counter.
    /// The difference between the two sides of the exit test, in each of the first three rounds.
    std::array<std::int64_t, 3> gaps_{};
    /// The predicted number of rounds. It is 0 as long as no round is to be skipped.
    std::uint64_t length_ = 0;
    std::uint64_t round_ = 0;
    /// The rounds that are accounted for so far, which is also the start of the next stretch.
    std::uint64_t covered_ = 1;
    std::uint64_t weight_ = 1;
    std::uint64_t skipped_ = 0; ///< How many rounds were skipped just before the current one.
    bool hasSkipped_ = false;
};

} // namespace kernelscope
