#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// What the text of a source says about a struct. The compiler has yet to confirm it: a probe program asks it
/// for the type and the offset of each path.
struct StructMembers {
    /// The path to each member that is not itself a struct, with 0 for every index: "near[0].id".
    std::vector<std::string> paths;

    // The paths are right only if no macro changes the words below. The probe in signatures.cpp fails to
    // build if one of them breaks its rule.

    /// The members' names. If one is a macro, it must expand to just another name.
    std::set<std::string> names;
    /// The members' types, as they are spelt. If one is a macro, it must expand to just a type.
    std::set<std::string> types;
    /// The names of the structs whose definitions were read. None may be a macro.
    std::set<std::string> structs;
};

/// Finds the members of structs in OpenCL C that has not been preprocessed.
class StructFinder {
public:
    void addSource(std::string_view text);

    /// `type` is "Name" or "struct Tag". Empty unless it has one definition, with only plain members.
    [[nodiscard]] std::optional<StructMembers> membersOf(const std::string& type) const;

private:
    class Parser;

    /// Notes each name that a typedef declares. `start` is the token after the word "typedef".
    void noteTypedef(std::size_t start);

    std::vector<std::string> tokens_;
    std::multimap<std::string, std::size_t> definitions_; ///< The token at which each type's text starts.
    std::set<std::string> macroArguments_; ///< Words that stand alone in a call outside any function.
};

} // namespace kernelscope
