#include "item_path.hpp"

#include <llvm/ADT/Hashing.h>

namespace kernelscope {
namespace {

/// A work-item that reads the same value from the same address more often than this is taken to be waiting.
constexpr std::uint64_t mostPolls = 500;

} // namespace

std::uint64_t ItemPath::moment(const void* what) const {
    return llvm::hash_combine(frames_.back().context, what);
}

void ItemPath::startNewMoment() {
    // Hashing the context again makes all later moments differ from the earlier ones.
    frames_.back().context = moment(nullptr);
}

const ProgramMap::Block* ItemPath::follow(const oclgrind::WorkItem& item, ProgramMap& program) {
    if (!isBetweenBlocks_) {
        return nullptr;
    }
    isBetweenBlocks_ = false;
    const llvm::BasicBlock* block = item.getCurrentBlock();
    // Leave the loops that do not hold this block.
    while (frames_.back().loop() != nullptr && !frames_.back().loop()->blocks->contains(block)) {
        frames_.pop_back();
    }
    const ProgramMap::Block& facts = program.blockOf(*block);
    // At a loop's header, the work-item either starts another round of the loop that it is in, or enters the
    // loop.
    Frame& frame = frames_.back();
    const bool startsAnotherRound = frame.sampler && facts.startsLoop == frame.loop();
    if (startsAnotherRound) {
        const Frame& outer = *std::next(frames_.rbegin()); // The call or loop around this loop.
        frame.sampler->startNextRound();
        frame.context = llvm::hash_combine(outer.context, facts.startsLoop, frame.sampler->round());
        frame.weight = outer.weight * frame.sampler->weight();
    } else if (facts.startsLoop != nullptr) {
        frames_.push_back({moment(facts.startsLoop), weight(), LoopSampler(*facts.startsLoop)});
    }
    return &facts;
}

void ItemPath::executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction,
                        const oclgrind::TypedValue& result) {
    if (llvm::isa<llvm::ReturnInst>(instruction)) {
        if (frames_.size() > 1) { // The kernel's own frame stays.
            frames_.pop_back();
        }
    } else if (instruction.isTerminator()) { // A jump, which ends its block.
        isBetweenBlocks_ = true;
    } else if (calledBody(instruction) != nullptr) {
        // A call of one of the user's functions. Built-in functions have no body, and get no frame.
        frames_.push_back({moment(&instruction), weight()});
        isBetweenBlocks_ = true;
    } else if (auto& sampler = frames_.back().sampler) {
        sampler->executed(item, instruction, result);
    }
}

const LoopSampler* ItemPath::innermostLoop() const {
    for (const Frame& frame : llvm::reverse(frames_)) {
        if (frame.sampler) {
            return &*frame.sampler;
        }
    }
    return nullptr;
}

bool ItemPath::isPolling(std::uint64_t address, std::uint64_t value) {
    const std::pair poll(address, value);
    if (poll == lastPoll_) {
        ++repeatedPolls_;
    } else {
        lastPoll_ = poll;
        repeatedPolls_ = 0;
    }
    return repeatedPolls_ > mostPolls;
}

} // namespace kernelscope
