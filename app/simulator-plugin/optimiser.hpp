#pragma once

namespace kernelscope {

/// Teaches Oclgrind the functions that the optimiser writes in place of ordinary code, such as a rotation.
void addMissingIntrinsics();

/// Turns off the optimisations that merge or move accesses, and so take them away from their lines.
void keepAccessesOnTheirLines();

} // namespace kernelscope
