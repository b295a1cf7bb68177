#pragma once

#include "answers/comparison_report.hpp"
#include "commands.hpp"

namespace kernelscope {

/// The options that `compare` and `versus` share. The gate is their pass or fail, which CI reads from the
/// exit status.
struct GateOptions {
    std::string threshold = fmt::to_string(defaultThresholdPercent);
    bool isStrict = false;
    bool printsJson = false;
    bool printsMarkdown = false;

    void addTo(CLI::App& command);
    /// Throws InputError.
    [[nodiscard]] double thresholdPercent() const;
};

// printChanges() and printSummary() take the report of a comparison, which has exactly one table.

/// Prints to standard output: the table as text or JSON, or the whole report as Markdown. Markdown includes
/// the summary because it is meant for a comment on a pull request, which shows no standard error.
void printChanges(const Report& report, std::span<const Change> changes, const GateOptions& options);

/// Prints all but the table to standard error.
void printSummary(Report report);

} // namespace kernelscope
