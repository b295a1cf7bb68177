#include "loop_shape.hpp"

#include <llvm/IR/PatternMatch.h>

namespace kernelscope {
namespace {

/// Whether `value` is `start` plus amounts that do not change within the loop.
bool isOffsetFrom(const llvm::Value* value, const llvm::Value* start, const llvm::Loop& loop) {
    if (value == start) {
        return true;
    }
    const auto* step = llvm::dyn_cast<llvm::Instruction>(value);
    if (step == nullptr) {
        return false;
    }
    // Go back one step, which must have exactly one operand that changes within the loop.
    const auto varies = [&](const llvm::Value* operand) { return !loop.isLoopInvariant(operand); };
    if (llvm::count_if(step->operand_values(), varies) != 1) {
        return false;
    }
    const llvm::Value* varying = *llvm::find_if(step->operand_values(), varies);
    // An addition offsets either of its operands. A subtraction, and an index into a pointer (a
    // GetElementPtrInst), offset only their first.
    const bool offsetsFirstOperand =
        llvm::isa<llvm::GetElementPtrInst>(step) || step->getOpcode() == llvm::Instruction::Sub;
    const bool offsetsVarying = step->getOpcode() == llvm::Instruction::Add ||
                                (offsetsFirstOperand && varying == step->getOperand(0));
    return offsetsVarying && isOffsetFrom(varying, start, loop);
}

/// Whether `value` is computed from one of the counters, in at most `depth` steps that read no memory.
bool dependsOnAny(const llvm::Value* value, llvm::ArrayRef<const llvm::PHINode*> counters, int depth = 8) {
    const auto* step = llvm::dyn_cast_or_null<llvm::Instruction>(value);
    // The search ends at a phi node, which is what a counter is, and at a value that no instruction computes.
    if (step == nullptr || llvm::isa<llvm::PHINode>(step)) {
        return llvm::is_contained(counters, value);
    }
    return depth > 0 && !step->mayReadFromMemory() &&
           llvm::any_of(step->operand_values(), [&](const llvm::Value* operand) {
               return dependsOnAny(operand, counters, depth - 1);
           });
}

/// Splits a condition such as `i < n && !found`, in which either side can end the loop by itself, into its
/// two sides. Empty for any other condition.
std::vector<const llvm::Value*> sidesOfExit(llvm::Value* condition, bool endsIfTrue) {
    using namespace llvm::PatternMatch;
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    if (endsIfTrue && match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
        return {left, right};
    }
    if (!endsIfTrue && match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))) {
        return {left, right};
    }
    return {};
}

} // namespace

LoopShape::LoopShape(const llvm::Loop& loop) {
    // The latch is the one block that jumps back to the header. A loop with several gets no counters and no
    // exit test, and so runs in full.
    const llvm::BasicBlock* latch = loop.getLoopLatch();
    if (latch == nullptr) {
        return;
    }
    // The header's phi nodes are the variables that change from round to round. One is a counter if the value
    // that it gets from the latch is its own plus a fixed amount.
    for (const llvm::PHINode& value : loop.getHeader()->phis()) {
        if (!value.getType()->isVectorTy() &&
            isOffsetFrom(value.getIncomingValueForBlock(latch), &value, loop)) {
            counters.push_back(&value);
        }
    }
    // The test that every round makes is at the end of the round, or else at its start.
    const llvm::BasicBlock* exiting = loop.isLoopExiting(latch) ? latch : loop.getHeader();
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(exiting->getTerminator());
    if (branch == nullptr || !loop.isLoopExiting(exiting)) {
        return;
    }
    // A branch goes to its successor 0 if the condition is true.
    endsIfTrue = !loop.contains(branch->getSuccessor(0));
    exitTest = llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition());
    // getExitingBlock() is null if several blocks can leave the loop.
    hasOtherExits = loop.getExitingBlock() == nullptr || exitTest == nullptr;

    // Of a condition with two sides, the exit test is the side that depends on a counter.
    for (const llvm::Value* side : sidesOfExit(branch->getCondition(), endsIfTrue)) {
        if (dependsOnAny(side, counters)) {
            exitTest = llvm::dyn_cast<llvm::ICmpInst>(side);
        }
    }
    // A test that ignores the counters compares data. The data may advance evenly for a few rounds by chance,
    // which says nothing of the loop's length.
    if (!counters.empty() && !dependsOnAny(exitTest, counters)) {
        exitTest = nullptr;
    }
}

} // namespace kernelscope
