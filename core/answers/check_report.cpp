#include "answers/check_report.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// The job, and either its operations per element or why it did not run.
Note noteOnCheckedJob(const CheckReport::Run& run) {
    const Result& row = run.row;
    std::string job = row.label();
    if (!row.settings().empty()) {
        job += ' ' + formatParameters(row.settings());
    }
    if (row.group()) {
        job += ", " + row.dispatchText();
    }
    if (!isMeasured(row.status)) {
        return {.headline = job + ':', .text = nameOf(row.status) + ": " + row.message, .isVerbatim = true};
    }
    // The simulator has counted each kind of operation that `countedOperations` names. Each count is shown
    // per element, rounded to three decimals.
    std::vector<std::string> counts;
    for (std::size_t index = 0; index < run.counts.size(); ++index) {
        const double thousandths = std::round(1000 * real(run.counts.at(index)) / real(run.elements));
        counts.push_back(fmt::format("{:g} {}", thousandths / 1000, countedOperations.at(index)));
    }
    return {.headline = job + ':',
            .text = fmt::format("{} per element.", fmt::join(counts, ", ")),
            .isVerbatim = true};
}

/// The text starts with "FILE:LINE:", as a compiler's errors do, so that editors can jump to the place.
Note noteOnFault(const Fault& fault) {
    std::string place = "(no line)";
    if (!fault.place.file.empty()) {
        place = fmt::format("{}:{}", fault.place.file, fault.place.line);
    }
    return {.text = place + ": " + fault.describe(), .isVerbatim = true};
}

/// The headline, and for a clean check what it has looked for.
Report verdictOn(const CheckReport& check) {
    if (!check.faults.empty()) {
        return Report::saying(Tone::Bad, "The check found " + counted(check.faults.size(), "fault"));
    }
    // There are no faults, so a check that is not clean had a job that did not run to its end, or none that
    // ran.
    if (!check.isClean()) {
        return Report::saying(check.wasCancelled() ? Tone::Neutral : Tone::Bad, "The check did not finish");
    }
    if (check.looksForUninitialised) {
        return Report::saying(
            Tone::Good, "The check found nothing",
            "No races, stray accesses, divergent barriers or uninitialised values were found.");
    }
    return Report::saying(Tone::Good, "The check found nothing",
                          "No races, stray accesses or divergent barriers were found. With images, Oclgrind "
                          "cannot look for uninitialised values.");
}

} // namespace

Report reportOf(const CheckReport& check) {
    Report report = verdictOn(check);
    for (const Fault& fault : check.faults) {
        report.notes.push_back(noteOnFault(fault));
    }
    // The simulator is slow, so jobs are checked at lowered sizes. `loweredSizes` is set if a fault was found
    // at such a size, and the job's own size was too large to confirm it at.
    if (!check.loweredSizes.empty()) {
        report.notes.push_back(
            {.text = fmt::format("This was found at {}. If the kernel is right only at some sizes, give one "
                                 "of those to `kernelscope-cli check`, with --size or --set.",
                                 check.loweredSizes)});
    }
    if (check.isCutShort) {
        report.notes.push_back({.text = "Oclgrind stopped reporting. Mend these, and check again."});
    }
    for (const CheckReport::Run& run : check.runs) {
        report.notes.push_back(noteOnCheckedJob(run));
    }
    return report;
}

} // namespace kernelscope
