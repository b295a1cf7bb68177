#pragma once

namespace kernelscope {

/// Teaches Oclgrind the functions that the optimiser writes in place of ordinary code, such as a rotation.
void addMissingIntrinsics();

} // namespace kernelscope
