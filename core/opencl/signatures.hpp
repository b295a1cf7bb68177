#pragma once

#include "model/kernel_signature.hpp"
#include "opencl/device.hpp"

namespace kernelscope {

/// Builds the source, and returns the signatures of the named kernels, or of all if none is named. The
/// options must include -cl-kernel-arg-info. None of the source's own kernels is run. Throws BuildError.
std::vector<KernelSignature> signaturesIn(const Device& device, const std::string& source,
                                          const std::string& options, const IncludeFiles& includes,
                                          std::vector<std::string> names = {});

/// Builds the programs that signaturesIn() would, but launches nothing at all. Returns the source's build
/// log. Throws BuildError.
std::string buildForSignatures(const Device& device, const std::string& source, const std::string& options,
                               const IncludeFiles& includes, const std::vector<std::string>& names);

} // namespace kernelscope
