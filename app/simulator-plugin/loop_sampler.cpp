#include "loop_sampler.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// A loop with no more rounds than this is run in full, since its rounds may differ as the levels of a tree
/// do.
constexpr double shortestSampledLoop = 20;
/// A predicted length of this many rounds or more is not trusted, and no round is skipped then.
constexpr double longestSampledLoop = 1e15;
/// A loop that may end early, as when a value converges, runs this many rounds before it skips any.
constexpr std::uint64_t roundsOfUncertainLoop = 512;

} // namespace

std::uint64_t LoopSampler::endOfStretch(std::uint64_t start) const {
    // The loop's density says how closely it is sampled: the higher it is, the shorter the stretches. The
    // early stretches are single rounds. A later one is 2 / density as long as all rounds before it, so the
    // number of stretches grows only with the logarithm of the loop's length.
    const std::uint64_t unskippedRounds =
        loop_->shape.hasOtherExits ? roundsOfUncertainLoop : 2 * loop_->density;
    if (start < unskippedRounds) {
        return start + 1;
    }
    return start + (2 * start / loop_->density);
}

std::uint64_t LoopSampler::sampleOfStretch(std::uint64_t start) const {
    const std::uint64_t length = endOfStretch(start) - start;
    // A hash moves the round a little off the middle, so that the samples do not fall into step with a
    // pattern in the rounds, such as one of odd and even.
    const std::uint64_t spread = std::min<std::uint64_t>(length, 8);
    // This is Knuth's multiplicative hash. The shift drops its low bits, which would repeat any pattern in
    // those of `start`.
    const std::uint64_t hash = start * 2654435761U >> 8U;
    return start + ((length - spread) / 2) + (hash % spread);
}

void LoopSampler::startNextRound() {
    const std::uint64_t previous = round_;
    if (length_ == 0 || round_ + 1 >= length_) {
        // Nothing is skipped: the length is not known, or the loop has outrun it.
        ++round_;
        covered_ = round_ + 1;
    } else if (covered_ >= length_) {
        // All rounds are counted. The last one runs only to give the counters their final values.
        round_ = length_ - 1;
        weight_ = 0;
    } else {
        round_ = std::min(sampleOfStretch(covered_), length_ - 1);
        std::uint64_t end = endOfStretch(covered_);
        if (sampleOfStretch(end) >= length_) {
            end = length_; // The next stretch will get no round of its own, so this round stands for it too.
        }
        weight_ = end - covered_;
        covered_ = end;
    }
    skipped_ = round_ - previous - 1;
    if (skipped_ > 0) {
        hasSkipped_ = true;
    }
}

// The length follows from the gap between the two sides of the exit test, as in `i < n`. It takes three
// rounds to see that the gap shrinks by equal steps.
void LoopSampler::predictLength(const oclgrind::WorkItem& item) {
    const llvm::ICmpInst& test = *loop_->shape.exitTest;
    const oclgrind::TypedValue left = item.getOperand(test.getOperand(0));
    const oclgrind::TypedValue right = item.getOperand(test.getOperand(1));
    // The two shifts extend the difference's sign from the operands' width to 64 bits.
    const unsigned unusedBits = 64 - (8 * left.size);
    gaps_.at(round_) =
        static_cast<std::int64_t>((right.getUInt() - left.getUInt()) << unusedBits) >> unusedBits;
    if (round_ + 1 < gaps_.size()) {
        return;
    }

    const auto gap = [this](std::size_t round) { return static_cast<double>(gaps_.at(round)); };
    const double step = gap(1) - gap(2);
    if (step == 0 || step != gap(0) - gap(1)) {
        return;
    }
    // The loop ends when the gap has closed. With a test such as `i <= n`, a gap of 0 gives one more round.
    double roundsLeft = std::ceil(gap(2) / step);
    const bool goesOnIfEqual = test.isTrueWhenEqual() != loop_->shape.endsIfTrue;
    if (goesOnIfEqual) {
        roundsLeft = std::floor(gap(2) / step) + 1;
    }
    // The three rounds that have reached the test, and those still to come.
    const double length = real(gaps_.size()) + roundsLeft;
    length_ = 0;
    if (length > shortestSampledLoop && length < longestSampledLoop) {
        length_ = static_cast<std::uint64_t>(length);
    }
}

void LoopSampler::advanceIfCounter(const llvm::PHINode& phi, oclgrind::TypedValue value) {
    const auto& counters = loop_->shape.counters;
    const auto counter = std::ranges::find(counters, &phi);
    if (counter == counters.end()) {
        return;
    }
    std::uint64_t& step = steps_[static_cast<std::size_t>(counter - counters.begin())];
    if (round_ < 2) {
        // Round 0 stores the counter's first value, and round 1 turns that into the difference between the
        // two.
        step = value.getUInt() - step;
    }
    value.setUInt(value.getUInt() + (skipped_ * step));
}

void LoopSampler::executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                           oclgrind::TypedValue result) {
    const LoopShape& shape = loop_->shape;
    if (&instruction == shape.exitTest && round_ < gaps_.size()) {
        predictLength(item);
    } else if (&instruction == shape.exitTest && round_ + 1 == length_ && hasSkipped_) {
        // End the loop by force. Its test may depend on a count in memory, which skipped rounds did not
        // advance.
        result.setUInt(shape.endsIfTrue ? 1 : 0);
    } else if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        // A phi node gives a variable its value at the start of a round, so this is where a counter can jump.
        advanceIfCounter(*phi, result);
    }
}

} // namespace kernelscope
