#pragma once

#include <string>

namespace kernelscope {

/// Drops what drivers add to a device's name. "pthread-skylake-Intel(R) Xeon(R) CPU @ 2.10GHz" becomes "Intel
/// Xeon", and "NVIDIA H100 80GB HBM3" becomes "NVIDIA H100". Two devices can get the same short name.
std::string shortDeviceName(const std::string& name);

} // namespace kernelscope
