#pragma once

#include <string>
#include <vector>

namespace kernelscope {

/// What a kernel's text suggests that it does with a pointer or an image.
struct ParameterUse {
    bool isRead = false;
    bool isWritten = false;
    bool isAtomic = false;
    std::string imageFunction; ///< Such as "read_imagef", if one is called on it.
};

struct KernelReading {
    std::vector<ParameterUse> uses; ///< One for each of the kernel's parameters.
    std::size_t dimensions = 1;     ///< Of the grid, judged by the ids that the kernel asks for.
};

/// Reads a kernel and the functions that it calls. Macros are not expanded, so the result is a guess.
KernelReading readKernel(std::string_view source, const std::string& kernel,
                         const std::vector<std::string>& parameters);

} // namespace kernelscope
