#pragma once

#include "oclgrind_api.hpp"

namespace kernelscope {

/// Teaches Oclgrind the intrinsic functions that LLVM's optimiser writes in place of ordinary code, such as a
/// rotation.
void addMissingIntrinsics();

/// Clears the bits of an integer result that lie above its type's width. The optimiser narrows a switch's
/// selector to a width such as two bits, and Oclgrind would keep the bits above it. Results of more than two
/// bytes are left alone.
void cutToItsWidth(const llvm::Instruction& instruction, oclgrind::TypedValue result);

/// Turns off the optimisations that merge or move accesses, and so take them away from their lines. It
/// also turns off the one that replaces a loop with a formula, in integers of widths that Oclgrind lacks.
void restrainOptimiser();

/// Oclgrind 26.03 stores a vector element by element, and adds each element's index to the address. If that
/// is the address of a scalar, as in `*(global float4*)(out + i) = v`, it then cannot run its own code. This
/// gives each such address in the kernel's program the type of a vector with one element.
void mendSplitStores(const llvm::Function& kernel);

} // namespace kernelscope
