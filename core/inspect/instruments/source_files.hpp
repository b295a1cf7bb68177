#pragma once

#include "model/line_costs.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// The files that went into a plan's source, by the names that the user knows.
class SourceFiles {
public:
    explicit SourceFiles(const LaunchPlan& plan);

    /// Finds a file by the name that a compiler gives it, which may lead through a temporary folder. Null if
    /// it is none of these files.
    [[nodiscard]] const SourceFile* find(const std::string& compilersName) const;
    /// The same place with the user's name for its file, if that is one of these files.
    [[nodiscard]] SourceLine ownPlace(const SourceLine& place) const;

    /// The files that any of the lines is in.
    [[nodiscard]] std::vector<SourceFile> filesOf(std::span<const LineCost> lines) const;

private:
    std::map<std::string, SourceFile> pasted_;   ///< Parts of the plan's source, by their names in #line.
    std::map<std::string, SourceFile> included_; ///< By absolute path.
};

} // namespace kernelscope
