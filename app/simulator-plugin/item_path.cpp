#include "item_path.hpp"

#include <llvm/ADT/Hashing.h>

#include <cmath>

namespace kernelscope {
namespace {

/// A loop with fewer rounds left is run to its end, since its rounds may differ as the levels of a tree do.
constexpr double fewestSkippedRounds = 16;
constexpr std::uint64_t mostPolls = 500;

} // namespace

std::uint64_t ItemPath::moment(const void* what) const {
    return llvm::hash_combine(frames_.back().context, what);
}

void ItemPath::moveOn() {
    frames_.back().context = moment(nullptr);
}

const ProgramMap::Block* ItemPath::follow(const oclgrind::WorkItem& item, ProgramMap& program) {
    if (!std::exchange(isBetweenBlocks_, false)) {
        return nullptr;
    }
    const llvm::BasicBlock* block = item.getCurrentBlock();
    while (frames_.back().loop != nullptr && !frames_.back().loop->shape->contains(block)) {
        frames_.pop_back();
    }
    const ProgramMap::Block& facts = program.blockOf(*block);
    if (facts.startsLoop != nullptr && facts.startsLoop != frames_.back().loop) {
        frames_.push_back({facts.startsLoop, moment(facts.startsLoop), weight()});
    } else if (facts.startsLoop != nullptr) {
        Frame& frame = frames_.back();
        ++frame.round;
        frame.context = moment(frame.loop);
        frame.weight = frame.sampleWeight > 0 ? frame.sampleWeight : frame.weight;
    }
    return &facts;
}

bool ItemPath::endsEarly(Frame& frame, const oclgrind::WorkItem& item) {
    const std::uint64_t sample = frame.loop->sampleRounds;
    if (frame.round >= sample) {
        return frame.sampleWeight > 0 && frame.round + 1 == 2 * sample;
    }
    const auto side = [&](unsigned index) {
        return item.getOperand(frame.loop->exitTest->getOperand(index)).getUInt();
    };
    const unsigned unusedBits = 64 - (8 * item.getOperand(frame.loop->exitTest->getOperand(0)).size);
    const std::int64_t gap = static_cast<std::int64_t>((side(1) - side(0)) << unusedBits) >> unusedBits;
    const auto step = static_cast<std::int64_t>(static_cast<std::uint64_t>(std::exchange(frame.gap, gap)) -
                                                static_cast<std::uint64_t>(gap));
    frame.evenSteps = std::exchange(frame.step, step) == step && frame.round > 1 ? frame.evenSteps + 1 : 0;
    if (frame.round + 1 == sample && frame.evenSteps + 2 == sample && step != 0) {
        const double roundsLeft = std::ceil(static_cast<double>(gap) / static_cast<double>(step));
        if (roundsLeft > std::max(real(sample), fewestSkippedRounds)) {
            frame.sampleWeight = frame.weight * roundsLeft / real(sample);
        }
    }
    return false;
}

bool ItemPath::executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                        const oclgrind::TypedValue& result) {
    Frame& frame = frames_.back();
    if (frame.loop != nullptr && frame.loop->exitTest == &instruction) {
        if (endsEarly(frame, item)) {
            *result.data = frame.loop->endsIfTrue ? 1 : 0;
            return true;
        }
    } else if (llvm::isa<llvm::ReturnInst>(instruction)) {
        frames_.resize(std::max<std::size_t>(frames_.size() - 1, 1));
    } else if (instruction.isTerminator()) {
        isBetweenBlocks_ = true;
    } else if (calledBody(instruction) != nullptr) {
        frames_.push_back({nullptr, moment(&instruction), weight()});
        isBetweenBlocks_ = true;
    }
    return false;
}

const ProgramMap::Loop* ItemPath::innermostLoop() const {
    const auto found = std::find_if(frames_.rbegin(), frames_.rend(), std::mem_fn(&Frame::loop));
    return found != frames_.rend() ? found->loop : nullptr;
}

bool ItemPath::isPolling(std::uint64_t address, std::uint64_t value) {
    polls_ = std::exchange(polled_, {address, value}) == std::pair(address, value) ? polls_ + 1 : 0;
    return polls_ > mostPolls;
}

} // namespace kernelscope
