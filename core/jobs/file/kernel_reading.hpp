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
    std::vector<ParameterUse> uses; ///< One for each name asked about.
    std::size_t dimensions = 1;     ///< By the ids that it asks for.
};

/// Reads a kernel and the functions that it calls. It sees through no macro, so the result is a guess.
KernelReading readKernel(std::string_view source, const std::string& kernel,
                         const std::vector<std::string>& parameters);

} // namespace kernelscope
