#pragma once

#include "base/language.hpp"

#include <map>
#include <string>
#include <vector>

namespace kernelscope {

/// A source that is compiled by itself, and then linked to another.
struct LinkedUnit {
    std::string text;
    std::string options;

    bool operator==(const LinkedUnit&) const = default;
};

/// The files that a source may include, and those that it is linked with. They travel with it, since it may
/// be compiled on another machine.
struct IncludeFiles {
    /// Each file's text, by its absolute path. A path that ends in a slash is a folder that must exist
    /// because an include passes through it, as "sub/../a.h" does.
    std::map<std::string, std::string> texts;
    /// The absolute folders to search, starting with the source's own. Empty if the source is not a file.
    std::vector<std::string> folders;
    std::vector<LinkedUnit> linked; ///< They may include the same files.

    bool operator==(const IncludeFiles&) const = default;
};

struct SourceFile {
    std::string fileName;
    std::string text;
};

/// Source code that a user wrote: a kernel of their own, or an edited copy of a variant.
struct CustomSource {
    std::string fileName;
    std::string text;
    IncludeFiles includes;
    std::vector<SourceFile> before; ///< Files that are compiled ahead of `text`, as one program.

    [[nodiscard]] const Language& language() const { return languageOfSource(fileName); }
    /// "my.cl@1f0c22ab": the file name, and 32 bits of a hash of all the texts, the included ones too.
    [[nodiscard]] std::string label() const;
};

} // namespace kernelscope
