#pragma once

#include <llvm/IR/Instructions.h>

#include <unordered_map>

namespace kernelscope {

/// A GPU's compiler joins neighbouring loads or stores into one of up to 16 bytes, if it knows that the first
/// is aligned. The simulator's compiler does not, and even splits structs up.
///
/// Returns the bytes of each joined access, under its lowest part, and 0 under its other parts.
std::unordered_map<const llvm::Instruction*, std::uint64_t> joinedAccessesIn(const llvm::BasicBlock& block);

} // namespace kernelscope
