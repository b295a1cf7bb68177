#include "loop_shape.hpp"

#include <llvm/IR/PatternMatch.h>

namespace kernelscope {
namespace {

/// Whether `value` is `start` plus amounts that do not change within the loop.
bool isOffsetFrom(const llvm::Value* value, const llvm::Value* start, const llvm::Loop& loop) {
    const auto* step = llvm::dyn_cast<llvm::Instruction>(value);
    if (value == start || step == nullptr) {
        return value == start;
    }
    const auto varies = [&](const llvm::Value* operand) { return !loop.isLoopInvariant(operand); };
    if (llvm::count_if(step->operand_values(), varies) != 1) {
        return false;
    }
    const llvm::Value* varying = *llvm::find_if(step->operand_values(), varies);
    const bool addsToFirst =
        llvm::isa<llvm::GetElementPtrInst>(step) || step->getOpcode() == llvm::Instruction::Sub;
    return (step->getOpcode() == llvm::Instruction::Add || (addsToFirst && varying == step->getOperand(0))) &&
           isOffsetFrom(varying, start, loop);
}

bool dependsOnAny(const llvm::Value* value, llvm::ArrayRef<const llvm::PHINode*> counters, int depth = 8) {
    const auto* step = llvm::dyn_cast_or_null<llvm::Instruction>(value);
    if (step == nullptr || llvm::isa<llvm::PHINode>(step)) {
        return llvm::is_contained(counters, value);
    }
    return depth > 0 && !step->mayReadFromMemory() &&
           llvm::any_of(step->operand_values(), [&](const llvm::Value* operand) {
               return dependsOnAny(operand, counters, depth - 1);
           });
}

} // namespace

LoopShape::LoopShape(const llvm::Loop& loop) {
    const llvm::BasicBlock* latch = loop.getLoopLatch();
    if (latch == nullptr) {
        return;
    }
    for (const llvm::PHINode& value : loop.getHeader()->phis()) {
        if (!value.getType()->isVectorTy() &&
            isOffsetFrom(value.getIncomingValueForBlock(latch), &value, loop)) {
            counters.push_back(&value);
        }
    }
    const llvm::BasicBlock* exiting = loop.isLoopExiting(latch) ? latch : loop.getHeader();
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(exiting->getTerminator());
    if (branch == nullptr || !loop.isLoopExiting(exiting)) {
        return;
    }
    endsIfTrue = !loop.contains(branch->getSuccessor(0));
    exitTest = llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition());
    hasOtherExits = loop.getExitingBlock() == nullptr || exitTest == nullptr;

    // In `i < n && !found`, either side ends the loop by itself.
    using namespace llvm::PatternMatch;
    std::array<llvm::Value*, 2> sides{};
    if (endsIfTrue ? match(branch->getCondition(), m_LogicalOr(m_Value(sides[0]), m_Value(sides[1])))
                   : match(branch->getCondition(), m_LogicalAnd(m_Value(sides[0]), m_Value(sides[1])))) {
        for (const llvm::Value* side : sides) {
            exitTest = dependsOnAny(side, counters) ? llvm::dyn_cast<llvm::ICmpInst>(side) : exitTest;
        }
    }
    // Data that happens to advance evenly for a few rounds says nothing of the loop's length.
    if (!counters.empty() && !dependsOnAny(exitTest, counters)) {
        exitTest = nullptr;
    }
}

} // namespace kernelscope
