#include "exercises/grade.hpp"

#include "analysis/status_words.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// The sentence on the answer's costliest flaw. Empty if it has none, or does about as well as the solution.
std::string adviceOn(const Grade& grade) {
    if (!grade.costs || grade.efficiencyPercent().value_or(0) >= efficientEnoughPercent) {
        return "";
    }
    std::vector<LineFinding> findings = findingsOf(*grade.costs);
    std::erase_if(findings, [](const LineFinding& finding) { return !isStudentsToMend(finding.kind); });
    if (findings.empty()) {
        return "";
    }
    std::string text = findings.front().text(onlyFileOf(*grade.costs));
    std::erase(text, '`');
    return text;
}

} // namespace

std::optional<double> Grade::efficiencyPercent() const {
    if (cost && *cost > 0 && solutionCost) {
        return std::round(100 * *solutionCost / *cost);
    }
    return std::nullopt;
}

bool isStudentsToMend(Flaw flaw) {
    return flaw != Flaw::IdleItems && flaw != Flaw::Barriers && flaw != Flaw::PartialWave;
}

std::string verdictInWords(const std::string& verdict) {
    const std::map<std::string, std::string> words{{nameOf(Status::Passed), "Solved"},
                                                   {verdicts::faulty, "Race or stray access"},
                                                   {verdicts::refused, "Refused"},
                                                   {verdicts::unreadable, "Unreadable"},
                                                   {verdicts::skipped, "Skipped"}};
    if (words.contains(verdict)) {
        return words.at(verdict);
    }
    if (const auto status = findEnum<Status>(verdict)) {
        return statusWords(*status);
    }
    return verdict;
}

Tone toneOfVerdict(const std::string& verdict) {
    if (const auto status = findEnum<Status>(verdict)) {
        return toneOf(*status);
    }
    if (verdict == verdicts::skipped) {
        return Tone::Neutral;
    }
    return Tone::Bad;
}

Report reportOf(const Grade& grade) {
    Report report{.tone = toneOfVerdict(grade.verdict), .headline = verdictInWords(grade.verdict)};
    if (!grade.message.empty()) {
        report.notes.push_back({.text = sentenceOf(grade.message), .isVerbatim = true});
    }
    if (const auto percent = grade.efficiencyPercent()) {
        report.figures.push_back({fmt::format("{:.0f}%", *percent), "efficiency"});
        if (const std::string advice = adviceOn(grade); !advice.empty()) {
            report.notes.push_back({.text = advice, .tone = Tone::Caution, .isVerbatim = true});
        }
        report.notes.push_back({.text =
                                    "The solution has 100%. Efficiency comes from a simulated GPU, so it is "
                                    "the same on every machine."});
    }
    if (grade.medianUs) {
        report.figures.push_back({formatTime(*grade.medianUs), "on this GPU"});
    }
    if (grade.solutionUs) {
        report.figures.push_back({formatTime(*grade.solutionUs), "the solution"});
    }
    return report;
}

std::string describe(const Grade& grade) {
    if (!grade.hasPassed()) {
        constexpr std::size_t longestMessage = 700;
        std::string text = fmt::format("{}: {}\n", grade.verdict, truncated(grade.message, longestMessage));
        if (grade.failingCase) {
            text += grade.failingCase->text();
        }
        return text;
    }
    std::vector<std::string> sentences{"passed: right at every size, and the check found nothing."};
    if (const auto percent = grade.efficiencyPercent()) {
        sentences.push_back(fmt::format("It has {:.0f}% of the solution's efficiency.", *percent));
    }
    if (grade.medianUs) {
        sentences.push_back(fmt::format("It takes {}.", formatTime(*grade.medianUs)));
    }
    if (grade.solutionUs) {
        sentences.push_back(fmt::format("The solution takes {}.", formatTime(*grade.solutionUs)));
    }
    if (!grade.message.empty()) {
        sentences.push_back(sentenceOf(grade.message));
    }
    sentences.push_back(adviceOn(grade));
    return fmt::format("{}\n", trimmed(fmt::to_string(fmt::join(sentences, " "))));
}

} // namespace kernelscope
