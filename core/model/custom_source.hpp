#pragma once

#include <map>
#include <string>

namespace kernelscope {

/// OpenCL C that a user wrote: a kernel of their own, or an edited copy of a variant.
struct CustomSource {
    std::string fileName;
    std::string text;
    /// The user's include files, keyed by their paths relative to the source's folder.
    std::map<std::string, std::string> includes;

    /// "my.cl@1f0c22ab": the file name, and a hash of the source and its includes.
    [[nodiscard]] std::string label() const;
};

} // namespace kernelscope
