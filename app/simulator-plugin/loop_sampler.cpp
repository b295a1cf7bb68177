#include "loop_sampler.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// A shorter loop is run in full, since its rounds may differ as the levels of a tree do.
constexpr double shortestSampledLoop = 20;
/// A loop that may end early, as when a value converges, is run in full up to here.
constexpr std::uint64_t roundsOfUncertainLoop = 512;

} // namespace

std::uint64_t LoopSampler::endOfStretch(std::uint64_t start) const {
    const std::uint64_t inFull = loop_->shape.hasOtherExits ? roundsOfUncertainLoop : 2 * loop_->density;
    return start + (start < inFull ? 1 : 2 * start / loop_->density);
}

std::uint64_t LoopSampler::sampleOfStretch(std::uint64_t start) const {
    const std::uint64_t length = endOfStretch(start) - start;
    // A little off the middle, so as not to fall into step with a pattern in the rounds.
    const std::uint64_t spread = std::min<std::uint64_t>(length, 8);
    return start + ((length - spread) / 2) + ((start * 2654435761U >> 8U) % spread);
}

void LoopSampler::startNextRound() {
    const std::uint64_t previous = round_;
    if (length_ == 0 || round_ + 1 >= length_) {
        ++round_;
        covered_ = round_ + 1;
    } else if (covered_ >= length_) {
        round_ = length_ - 1;
        weight_ = 0;
    } else {
        round_ = std::min(sampleOfStretch(covered_), length_ - 1);
        const std::uint64_t end = endOfStretch(covered_);
        const std::uint64_t reach = sampleOfStretch(end) < length_ ? end : length_;
        weight_ = reach - std::exchange(covered_, reach);
    }
    skipped_ = round_ - previous - 1;
    hasSkipped_ = hasSkipped_ || skipped_ > 0;
}

// It takes three rounds to see that the two sides approach each other evenly.
void LoopSampler::predictLength(const oclgrind::WorkItem& item) {
    const llvm::ICmpInst& test = *loop_->shape.exitTest;
    const oclgrind::TypedValue left = item.getOperand(test.getOperand(0));
    const unsigned unusedBits = 64 - (8 * left.size);
    gaps_.at(round_) = static_cast<std::int64_t>(
                           (item.getOperand(test.getOperand(1)).getUInt() - left.getUInt()) << unusedBits) >>
                       unusedBits;
    const auto gap = [this](std::size_t round) { return static_cast<double>(gaps_.at(round)); };
    const double step = gap(1) - gap(2);
    if (round_ + 1 == gaps_.size() && step != 0 && step == gap(0) - gap(1)) {
        const bool goesOnIfEqual = test.isTrueWhenEqual() != loop_->shape.endsIfTrue;
        const double length =
            real(gaps_.size()) + (goesOnIfEqual ? std::floor(gap(2) / step) + 1 : std::ceil(gap(2) / step));
        length_ = length > shortestSampledLoop && length < 1e15 ? static_cast<std::uint64_t>(length) : 0;
    }
}

void LoopSampler::executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                           oclgrind::TypedValue result) {
    const LoopShape& shape = loop_->shape;
    if (&instruction == shape.exitTest && round_ < gaps_.size()) {
        predictLength(item);
    } else if (&instruction == shape.exitTest && round_ + 1 == length_ && hasSkipped_) {
        result.setUInt(shape.endsIfTrue ? 1 : 0); // The test may depend on a count in memory.
    } else if (const auto counter = llvm::isa<llvm::PHINode>(instruction)
                                        ? std::ranges::find(shape.counters, &instruction)
                                        : shape.counters.end();
               counter != shape.counters.end()) {
        std::uint64_t& step = steps_[static_cast<std::size_t>(counter - shape.counters.begin())];
        if (round_ < 2) {
            step = result.getUInt() - step;
        }
        result.setUInt(result.getUInt() + (skipped_ * step));
    }
}

} // namespace kernelscope
