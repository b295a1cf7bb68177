#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace kernelscope {

/// How a loop counts and ends. LoopSampler uses this to predict a loop's length, and to skip most rounds
/// (iterations) of a long one.
struct LoopShape {
    explicit LoopShape(const llvm::Loop& loop);

    /// The values to which each round adds the same amount.
    std::vector<const llvm::PHINode*> counters;
    /// A comparison that every round makes, and that can end the loop. Null if there is none.
    const llvm::ICmpInst* exitTest = nullptr;
    bool endsIfTrue = false; ///< Otherwise the loop ends when `exitTest` is false.
    /// Whether the loop can also end in another way than by `exitTest`, as by a `break` or by `&& !found`.
    bool hasOtherExits = false;
};

} // namespace kernelscope
