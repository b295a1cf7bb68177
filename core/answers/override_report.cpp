#include "answers/override_report.hpp"

namespace kernelscope {
namespace {

using KernelGain = ProgramComparison::KernelGain;
using WallGain = ProgramComparison::WallGain;

/// "4.00 times as fast", "1.20 times as slow", or "no clear gain".
std::string changeInWords(SpeedVerdict verdict, double withoutUs, double withUs) {
    if (verdict == SpeedVerdict::Faster) {
        return fmt::format("{:.2f} times as fast", withoutUs / withUs);
    }
    if (verdict == SpeedVerdict::Slower) {
        return fmt::format("{:.2f} times as slow", withUs / withoutUs);
    }
    return "no clear gain";
}

Figure beforeAndAfter(double withoutUs, double withUs, const std::string& caption) {
    return {fmt::format("{} → {}", formatTime(withoutUs), formatTime(withUs)), caption};
}

/// "The program's output changes", or the like. The gain must be one that changesResults().
std::string whatChanges(const WallGain& gain) {
    if (gain.changesStatus) {
        return "The program's exit status changes";
    }
    return gain.changesOutput ? "The program's output changes" : "A kernel's result changes";
}

} // namespace

std::vector<std::string> linesOnOutcome(const LaunchFilter& launches,
                                        const Recording::OrderOutcome& outcome) {
    std::string lead = launches.kernel + " ran unchanged";
    if (outcome.launches > 0) {
        lead = "some launches of " + lead;
    } else if (!outcome.hasMatched) {
        lead = "no launch matched the override for " + launches.describe();
    }
    std::vector<std::string> lines;
    for (const std::string& reason : outcome.reasons) {
        lines.push_back(fmt::format("{}, because {}", lead, reason));
    }
    if (lines.empty() && !outcome.hasMatched) {
        lines.push_back(lead);
    }
    if (outcome.mayHaveChangedResults) {
        lines.emplace_back(
            "earlier launches were changed without a check, so this run's results may be wrong");
    }
    if (outcome.gaveOtherResults) {
        lines.emplace_back("if you mean to change the results, give --unchecked");
    }
    std::string count =
        fmt::format("changed {} of {}", counted(outcome.launches, "launch", "launches"), launches.describe());
    if (outcome.checks > 0) {
        count += fmt::format(" ({} against the original took {})", counted(outcome.checks, "check"),
                             formatTime(outcome.checksUs));
    }
    lines.push_back(count);
    return lines;
}

std::string sentenceOnKernelGain(const LaunchFilter& launches, const KernelGain& gain) {
    if (!gain.wasCarriedOut()) {
        std::string reason = "the program made no such launch";
        if (!gain.outcome.reasons.empty()) {
            reason = fmt::to_string(fmt::join(gain.outcome.reasons, "; "));
        }
        return fmt::format("{} stays as it is, because {}.", launches.describe(), reason);
    }
    return fmt::format("{} takes {} instead of {}, which is {}.", launches.describe(),
                       formatTime(gain.withUs), formatTime(gain.withoutUs),
                       changeInWords(gain.verdict, gain.withoutUs, gain.withUs));
}

std::string sentenceOnWallGain(const WallGain& gain) {
    if (gain.changesResults()) {
        return whatChanges(gain) + " with the overrides.";
    }
    std::string sentence = fmt::format(
        "In {} rounds, the program took {} with the overrides and {} without. The change in time lies "
        "between {:+.1f}% and {:+.1f}%, which is {}.",
        gain.rounds, formatTime(gain.withUs), formatTime(gain.withoutUs), gain.percent.low, gain.percent.high,
        changeInWords(gain.verdict, gain.withoutUs, gain.withUs));
    if (gain.checksUs > 0) {
        sentence += fmt::format(" That leaves out {} in each run for setting up and checking the overrides.",
                                formatTime(gain.checksUs));
    }
    return sentence;
}

Report reportOfGains(const std::string& subject, std::span<const OverrideOrder> orders,
                     const OverrideGains& gains) {
    Report report{.tone = Tone::Good, .subject = subject};
    double withoutUs = 0;
    double withUs = 0;
    for (std::size_t index = 0; index < orders.size(); ++index) {
        const KernelGain& gain = gains.kernels.at(index);
        withoutUs += gain.withoutUs;
        withUs += gain.withUs;
        if (gain.wasCarriedOut()) {
            report.notes.push_back(
                {.text = sentenceOnKernelGain(orders[index].launches, gain), .isVerbatim = true});
        }
        for (const std::string& line : linesOnOutcome(orders[index].launches, gain.outcome)) {
            // A kernel's name keeps its spelling.
            const bool startsWithName = line.starts_with(orders[index].launches.kernel + ' ');
            const std::string text = startsWithName ? line + '.' : sentenceOf(line);
            report.notes.push_back({.text = text, .tone = Tone::Neutral, .isVerbatim = true});
        }
    }
    const auto differs = [](const KernelGain& gain) { return gain.outcome.gaveOtherResults; };
    if (std::ranges::any_of(gains.kernels, differs) || !gains.wall) {
        report.tone = Tone::Bad;
        report.headline = std::ranges::any_of(gains.kernels, differs) ? "Other results in the program"
                                                                      : "The program ran unchanged";
        return report;
    }
    const WallGain& wall = *gains.wall;
    report.figures = {beforeAndAfter(withoutUs, withUs, orders.size() == 1 ? "the kernel" : "the kernels"),
                      beforeAndAfter(wall.withoutUs, wall.withUs, "the whole program")};
    report.notes.push_back({.text = sentenceOnWallGain(wall)});
    if (wall.changesResults()) {
        const bool isMeant = !wall.changesStatus && std::ranges::any_of(orders, &OverrideOrder::isUnchecked);
        report.tone = isMeant ? Tone::Caution : Tone::Bad;
        report.headline = whatChanges(wall);
    } else if (wall.verdict == SpeedVerdict::Faster || wall.verdict == SpeedVerdict::Slower) {
        report.tone = wall.verdict == SpeedVerdict::Faster ? Tone::Good : Tone::Caution;
        report.headline = "The program is " + changeInWords(wall.verdict, wall.withoutUs, wall.withUs);
    } else {
        report.tone = Tone::Neutral;
        report.headline = "No clear change for the whole program";
    }
    return report;
}

} // namespace kernelscope
