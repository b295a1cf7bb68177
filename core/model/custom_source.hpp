#pragma once

#include <map>
#include <string>

namespace kernelscope {

/// OpenCL C that a user wrote: a kernel of their own, or an edited copy of a variant.
struct CustomSource {
    std::string fileName;
    std::string text;
    std::map<std::string, std::string> includes; ///< The user's own, by their paths from the source's folder.

    /// "my.cl@1f0c22ab": the name, and a hash of the texts.
    [[nodiscard]] std::string label() const;
};

} // namespace kernelscope
