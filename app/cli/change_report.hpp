#pragma once

#include "analysis/changes.hpp"
#include "commands.hpp"

namespace kernelscope {

/// The options that `compare` and `versus` share.
struct GateOptions {
    std::string threshold = fmt::to_string(defaultThresholdPercent);
    bool isStrict = false;
    bool printsJson = false;
    bool printsMarkdown = false;

    void addTo(CLI::App& command);
    /// Throws InputError.
    [[nodiscard]] double thresholdPercent() const;
};

/// Changes with their cells. The first cell is the verdict, and the second names what was compared.
struct ChangeTable {
    std::span<const char* const> titles;
    std::size_t firstNumericCell = 0;
    std::vector<Change> changes;
    std::vector<std::vector<std::string>> lines;
    bool isCutShort = false;

    static ChangeTable of(std::vector<Change> changes);
};

/// Prints to standard output, as text, JSON or Markdown.
void printChanges(const ChangeTable& table, const GateOptions& options);

/// Prints the warnings and the summary to standard error, with `remark` at its end, and returns the verdict.
ExitStatus judgeChanges(std::span<const Change> changes, const GateOptions& options,
                        const std::string& remark = "");

} // namespace kernelscope
