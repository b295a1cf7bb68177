#include "search/winner_export.hpp"

#include "formats/files.hpp"
#include "jobs/user_plan.hpp"
#include "plan/kernel_source.hpp"

#include <charconv>

namespace kernelscope {
namespace {

/// A header's first and last words, by which isTuningHeader() knows a file that may be overwritten.
constexpr auto headerStart = "/* KernelScope tuning header, version ";
constexpr int headerVersion = 1;
constexpr auto headerEnd = "/* End of the tuning header. */";
/// A selector is a macro with which the user picks one size's winner, such as TUNED_n for the size n.
constexpr auto selectorPrefix = "TUNED_";

/// The candidate's parameters as the compiler gets them, such as float for a buffer's type f32.
Parameters compiledParameters(const CandidateKey& candidate, const UserProgram& program) {
    Parameters parameters;
    for (const auto& [name, value] : parseParameters(candidate.parameters)) {
        parameters[name] = value;
    }
    return asCompiled(std::move(parameters), program);
}

/// Wraps `text` in a one-line C comment. Comment marks in the text are split by a space, and control
/// characters become spaces.
std::string cComment(std::string_view text) {
    std::string line = "/* ";
    for (const char each : text) {
        const bool formsCommentMark =
            (line.back() == '*' && each == '/') || (line.back() == '/' && each == '*');
        if (formsCommentMark) {
            line += ' ';
        }
        const bool isControl = static_cast<unsigned char>(each) < ' ';
        line += isControl ? ' ' : each;
    }
    return line + " */\n";
}

/// Whether `value` is a 64-bit integer, which is all that an #if can compare.
bool fitsThePreprocessor(const std::string& value) {
    std::int64_t number = 0;
    const char* end = value.data() + value.size();
    const auto [stop, error] = std::from_chars(value.data(), end, number);
    return error == std::errc() && stop == end;
}

/// The macros and values that select `size`, such as TUNED_n and 256. A named size that has one value
/// throughout the comparison needs no macro.
ParameterList selectorsOf(const SizeComparison::Size& size, const SizeComparison& comparison) {
    ParameterList selectors;
    for (const Parameter& each : size.sizes) {
        const auto hasSameValue = [&](const SizeComparison::Size& other) {
            return std::ranges::count(other.sizes, each) > 0;
        };
        if (std::ranges::all_of(comparison.sizes, hasSameValue)) {
            continue;
        }
        if (!fitsThePreprocessor(each.value)) {
            throw InputError(
                "a header tells sizes apart by whole numbers, but {0} is {1}; give {0} one value", each.name,
                each.value);
        }
        selectors.push_back({selectorPrefix + each.name, each.value});
    }
    return selectors;
}

/// A comment with the sizes, the grid and group to launch with, and `speed`, which is a time or a loss.
std::string launchComment(const SizeComparison::Size& size, const DispatchSettings& launch,
                          const std::string& speed) {
    if (size.sizes.empty()) {
        return cComment(fmt::format("{}: {}", formatDispatch(launch), speed));
    }
    return cComment(fmt::format("{}, {}: {}", formatParameters(size.sizes), formatDispatch(launch), speed));
}

/// The comments and defines for the winner of one size. Empty if no candidate passed.
std::string winnerPart(const SizeComparison::Size& size, const UserProgram& program) {
    if (!size.best) {
        return "";
    }
    const Result& best = *size.best;
    std::string text =
        launchComment(size, {best.grid(), best.group()}, formatTime(best.medianUs.value_or(0)));
    // `best` is a winner only once the search has confirmed it.
    if (!size.hasWinner()) {
        text += cComment("This is the best so far of a search that did not finish.");
    }
    if (best.status == Status::Unchecked) {
        text += cComment("Its output was not checked.");
    }
    return text + definesOf(compiledParameters(CandidateKey::of(best), program));
}

/// The comments and defines for the best candidate over all sizes, or an #error if there is none.
std::string overallPart(const SizeComparison& comparison) {
    if (!comparison.overall) {
        return "#error \"No candidate was measured at every size. Select one of the sizes above.\"\n";
    }
    std::string text;
    for (const std::string& line : split(comparison.verdict(), '\n')) {
        text += cComment(line);
    }
    for (const SizeComparison::Size& size : comparison.sizes) {
        // `ofOverall` is how the best candidate over all sizes did at this size.
        if (size.ofOverall) {
            text += launchComment(size, size.ofOverall->launch, formatLoss(size.ofOverall->loss));
        }
    }
    return text + definesOf(compiledParameters(comparison.overall->candidate, *comparison.program));
}

/// An #if with a branch for the winner of each size, and an #else for the best over all sizes.
std::string partsBySize(const SizeComparison& comparison) {
    std::string text;
    for (const SizeComparison::Size& size : comparison.sizes) {
        std::vector<std::string> tests;
        std::vector<std::string> options;
        for (const auto& [macro, value] : selectorsOf(size, comparison)) {
            tests.push_back(fmt::format("defined({0}) && {0} == {1}", macro, value));
            options.push_back(fmt::format("-D{}={}", macro, value));
        }
        const std::string part = winnerPart(size, *comparison.program);
        if (part.empty()) {
            continue;
        }
        // The first branch is an #if, and comes after a hint on how to select a size.
        if (text.empty()) {
            text += cComment(fmt::format("To get the winner for one size, compile with its value, as in {}.",
                                         fmt::join(options, " ")));
            text += "\n#if ";
        } else {
            text += "\n#elif ";
        }
        if (tests.empty()) {
            tests.emplace_back("1"); // A list of sizes may repeat one value, which leaves nothing to test.
        }
        text += fmt::format("{}\n{}", fmt::join(tests, " && "), part);
    }
    if (text.empty()) {
        return overallPart(comparison);
    }
    return text + "\n#else\n" + overallPart(comparison) + "#endif\n";
}

/// Whether the file is a header that formatHeader() made. Its end must match too, since a user may have
/// pasted such a header at the top of a kernel.
bool isTuningHeader(QFile& file) {
    if (!file.peek(KiB).startsWith(headerStart)) {
        return false;
    }
    const qint64 nearEnd = std::max<qint64>(file.size() - static_cast<qint64>(KiB), 0);
    return file.seek(nearEnd) && file.readAll().trimmed().endsWith(headerEnd);
}

} // namespace

std::string defineOptionsOf(const CandidateKey& candidate, const UserProgram& program) {
    std::vector<std::string> options;
    for (const auto& [name, value] : compiledParameters(candidate, program)) {
        options.push_back(fmt::format("-D{}={}", name, value));
    }
    return shellWords(options);
}

std::string formatHeader(const SizeComparison& comparison) {
    const UserProgram& program = *comparison.program;
    std::string text =
        fmt::format("{}{}, written by KernelScope {}. */\n", headerStart, headerVersion, KERNELSCOPE_VERSION);
    text += cComment(fmt::format("{} on {}", program.jobName, comparison.device));
    if (!program.buildOptions.empty()) {
        text += cComment("Also build with: " + program.buildOptions);
    }
    text += cComment("Grids and groups count work-items, and are those of the job's first launch.");
    const SizeComparison::Size& first = comparison.sizes.front();
    if (comparison.sizes.size() == 1 && first.best) {
        text += '\n' + winnerPart(first, program);
    } else {
        text += partsBySize(comparison);
    }
    return fmt::format("{}\n{}\n", text, headerEnd);
}

void requireHeaderWritable(const std::string& path, const SizeComparison& comparison) {
    std::ignore = formatHeader(comparison); // Throws if a size cannot be selected.
    requireReplaceable(path, "a tuning header", isTuningHeader);
}

void writeHeader(const std::string& path, const SizeComparison& comparison) {
    requireHeaderWritable(path, comparison);
    writeFileAtomically(path, formatHeader(comparison));
}

} // namespace kernelscope
