#pragma once

#include <string>
#include <vector>

namespace kernelscope {

/// The .icd files from which the OpenCL loader learns of the drivers.
std::vector<std::string> registeredDrivers();

/// Hides these of them from the loader. It must come before the first call to OpenCL.
void skipDrivers(const std::vector<std::string>& skipped);

} // namespace kernelscope
