#pragma once

#include <llvm/IR/Instructions.h>

#include <unordered_map>

namespace kernelscope {

/// The bytes that a GPU would move for an instruction. `offset` counts from the instruction's own address.
struct MovedBytes {
    std::uint64_t offset = 0;
    std::uint64_t count = 0;
};

/// A GPU's compiler joins neighbouring loads or stores into one of up to 16 bytes, if it knows that the first
/// is aligned. It also loads only the part of a vector that is used. The simulator's compiler does neither.
///
/// Returns the accesses for which that makes a difference. Of those that are joined, the one with the lowest
/// address moves all the bytes, and the others move none.
std::unordered_map<const llvm::Instruction*, MovedBytes> reshapedAccessesIn(const llvm::BasicBlock& block);

} // namespace kernelscope
