#pragma once

// What differs between LLVM version 14, which Oclgrind 21.10 uses, and the versions from 18 on, which
// Oclgrind 26.03 needs.

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Config/llvm-config.h>

#include <cstdint>

namespace kernelscope {

/// The bytes from one pointer to another, or `otherwise` if their distance is not a constant.
inline std::int64_t distanceBetween(const llvm::Value* from, const llvm::Value* to,
                                    const llvm::DataLayout& layout, std::int64_t otherwise) {
#if LLVM_VERSION_MAJOR >= 17
    return to->getPointerOffsetFrom(from, layout).value_or(otherwise);
#else
    const auto distance = llvm::isPointerOffset(from, to, layout);
    return distance ? *distance : otherwise;
#endif
}

} // namespace kernelscope
