// Words how a job's time has changed from an old row (`before`) to a new one (`after`). A Change holds that
// as a percentage of the old time, positive for slower, with its confidence interval. It is paired if the two
// were timed in turns. Its kind is the verdict, and Same means that it is within the threshold.

#include "answers/comparison_report.hpp"

#include "analysis/gate.hpp"
#include "analysis/status_words.hpp"

#include <QString>

#include <cmath>

namespace kernelscope {
namespace {

/// A table with only its columns. The first holds the verdict, and those from `firstNumeric` on hold numbers.
Table emptyTableOfChanges(std::span<const char* const> titles, std::size_t firstNumeric) {
    Table table;
    for (const char* title : titles) {
        Table::Column column{title};
        if (table.columns.empty()) {
            column.content = Table::Content::Words;
        } else if (table.columns.size() >= firstNumeric) {
            column.content = Table::Content::Numbers;
        }
        table.columns.push_back(column);
    }
    return table;
}

/// Counts what `--strict` objects to, such as "2 too noisy, 1 now missing". Empty if it objects to nothing.
std::string strictObjectionsTo(std::span<const Change> changes) {
    std::map<std::string, std::size_t> counts;
    for (const Change& change : changes) {
        if (const std::string objection = strictObjectionTo(change); !objection.empty()) {
            ++counts[objection];
        }
    }
    std::vector<std::string> parts;
    for (const auto& [objection, count] : counts) {
        parts.push_back(fmt::format("{} {}", count, objection));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

/// Why the new side's jobs fail. Only the first few are named, since a broken driver fails every job alike.
std::vector<Note> notesOnFailures(std::span<const Change> changes) {
    constexpr std::size_t mostNamed = 20;
    constexpr qsizetype longestMessage = 500;
    std::vector<Note> notes;
    std::size_t failures = 0;
    for (const Change& change : changes) {
        if (change.after == nullptr || !isFailure(change.after->status)) {
            continue;
        }
        ++failures;
        if (failures <= mostNamed) {
            notes.push_back(
                {.headline = change.jobName() + " fails:",
                 .text = QString::fromStdString(change.after->message).left(longestMessage).toStdString(),
                 .tone = Tone::Bad,
                 .isVerbatim = true});
        }
    }
    if (failures > mostNamed) {
        notes.push_back({.text = fmt::format("And {} more.", failures - mostNamed), .tone = Tone::Bad});
    }
    return notes;
}

/// Whether even the direction of the change is in doubt.
bool mayBeNoise(const Change& change) {
    if (change.kind != ChangeKind::TooNoisy) {
        return false;
    }
    // A paired interval that lies wholly on one side shows the direction, even if it straddles the threshold.
    const auto [low, high] = change.percentInterval.value_or(Interval());
    return !change.isPaired || (low <= 0 && high >= 0);
}

/// "1.30 times as fast as Original".
std::string factorAgainst(const Change& change, const std::string& baselineName) {
    return fmt::format("{} times as {} as {}", formatRounded(change.factor(), 3),
                       change.speedUp() >= 1 ? "fast" : "slow", baselineName);
}

/// The confidence interval of how many times as fast, or as slow, the new one is, as "(1.28 to 1.32)".
std::string factorIntervalOf(const Change& change) {
    const auto [lowPercent, highPercent] = change.percentInterval.value_or(Interval());
    Interval factors{1 + (lowPercent / 100), 1 + (highPercent / 100)};
    if (change.speedUp() >= 1) {
        // `factors` has the new time over the old one. "Times as fast" is the inverse of that, which also
        // swaps the two ends.
        factors = {1 / factors.high, 1 / factors.low};
    }
    return fmt::format("({} to {})", formatRounded(factors.low, 3), formatRounded(factors.high, 3));
}

std::string pairedChangeText(const Change& change, const std::string& baselineName) {
    if (change.kind == ChangeKind::Same) {
        return "As fast as " + baselineName + ": " + change.phrase();
    }
    // The phrase is like "4.2% faster (3.8 to 4.6)". A change by a factor of 1.5 or more gives the factor.
    std::string text = change.phrase() + " than " + baselineName;
    if (change.isLarge()) {
        text = factorAgainst(change, baselineName) + ' ' + factorIntervalOf(change);
    }
    if (mayBeNoise(change)) {
        text += ". The machine was too unsteady to tell.";
    }
    return text;
}

std::string unpairedChangeText(const Change& change, const std::string& baselineName) {
    if (change.kind == ChangeKind::Same) {
        return fmt::format("As fast as {} ({:+.1f}% in time)", baselineName, change.percent.value_or(0));
    }
    std::string text = factorAgainst(change, baselineName);
    if (mayBeNoise(change)) {
        text += ", which may be noise";
    }
    return text;
}

} // namespace

// A change that is not paired was computed from the rows' medians, so it never contradicts them.
bool contradictsItsRows(const Change& change) {
    if (!change.isPaired || change.before == nullptr || change.after == nullptr) {
        return false;
    }
    const double speedUpOfRows = change.before->medianUs.value_or(1) / change.after->medianUs.value_or(1);
    const bool pointsTheOtherWay =
        change.kind != ChangeKind::Same && (speedUpOfRows > 1) != (change.speedUp() > 1);
    // The logarithm treats a factor and its inverse alike. A reader who divides the two times notices 2%.
    return pointsTheOtherWay || std::abs(std::log(speedUpOfRows / change.speedUp())) > 0.02;
}

bool JudgedChanges::passesGate() const {
    return std::ranges::none_of(changes, [&](const Change& change) { return failsGate(change, isStrict); });
}

Table tableOf(std::span<const Change> changes) {
    Table table = emptyTableOfChanges(changeTitles, firstNumericChangeCell);
    for (const Change& change : changes) {
        table.rows.push_back({change.cells(), change.isRegression()});
    }
    return table;
}

Table tableOf(std::span<const RecordedChange> changes) {
    Table table = emptyTableOfChanges(recordedChangeTitles, /*firstNumeric=*/2);
    for (const auto& [change, cells] : changes) {
        table.rows.push_back({cells, change.isRegression()});
    }
    return table;
}

Report reportOf(const JudgedChanges& judged) {
    Report report{.tone = Tone::Good,
                  .headline = summariseChanges(judged.changes),
                  .subject = fmt::format("threshold {:g}%", judged.thresholdPercent),
                  .caveats = doubtsAbout(judged.changes, judged.thresholdPercent)};
    const auto hasVerdict = [](const Change& change) {
        return change.kind == ChangeKind::Same || toneOf(change) != Tone::Neutral;
    };
    if (std::ranges::none_of(judged.changes, hasVerdict)) {
        report.tone = Tone::Neutral;
    }
    if (judged.isCutShort) {
        // The counts alone would look like a pass.
        report.tone = Tone::Bad;
        report.headline = std::string(trimmed("The comparison was cut short. " + report.headline));
    }
    if (!judged.passesGate()) {
        report.tone = Tone::Bad;
    }
    if (const std::string objections = strictObjectionsTo(judged.changes);
        judged.isStrict && !objections.empty()) {
        report.notes.push_back({.text = "The strict check fails: " + objections + '.', .tone = Tone::Bad});
    }
    for (Note& note : notesOnFailures(judged.changes)) {
        report.notes.push_back(std::move(note));
    }
    return report;
}

Tone toneOf(const Change& change) {
    // A job that now fails is a regression too, not only one that is slower.
    if (change.isRegression()) {
        return Tone::Bad;
    }
    if (change.kind == ChangeKind::Faster || change.kind == ChangeKind::NowPasses) {
        return Tone::Good;
    }
    return Tone::Neutral;
}

Note describeChange(const Change& change, const std::string& baselineName) {
    Note note{.tone = toneOf(change), .isVerbatim = true};
    if (change.isPaired) {
        note.text = pairedChangeText(change, baselineName);
    } else {
        note.text = unpairedChangeText(change, baselineName);
    }
    return note;
}

std::string sentenceOnVersus(const Change& change, const std::string& candidateName,
                             const std::string& baselineName) {
    std::string sentence = fmt::format("{} is {} than {}", candidateName, change.phrase(), baselineName);
    if (change.isLarge()) {
        sentence +=
            fmt::format(", or {:.2f} times as {}", change.factor(), change.speedUp() > 1 ? "fast" : "slow");
    }
    if (change.kind == ChangeKind::Same) {
        sentence += ", which is within the threshold";
    } else if (change.kind == ChangeKind::TooNoisy) {
        sentence += ", which is too noisy to judge against the threshold";
    }
    return sentence + '.';
}

Note describeChangeBriefly(const Change& change) {
    Note note{.tone = toneOf(change)};
    if (change.kind == ChangeKind::NowFails) {
        note.text = "other output";
        return note;
    }
    if (change.kind == ChangeKind::Same) {
        note.text = "as fast";
        return note;
    }
    if (change.isPaired && !change.isLarge()) {
        note.text = fmt::format("{:.1f}%", std::abs(change.percent.value_or(0)));
    } else {
        note.text = formatRounded(change.factor(), 3) + "×";
    }
    note.text += change.speedUp() >= 1 ? " faster" : " slower";
    if (mayBeNoise(change)) {
        note.text += '?';
    }
    return note;
}

void leadWithChange(Report& report, const Change& change, const std::string& baselineName) {
    if (change.kind == ChangeKind::NowFails || report.figures.empty()) {
        return;
    }
    // There is room for two figures, so the rate moves into the caption of the time.
    Figure time = report.figures.front();
    if (report.figures.size() > 1) {
        const Figure& rate = report.figures.back();
        time.caption = rate.value + (rate.value.ends_with("/s") ? ", " : " ") + rate.caption;
    }
    if (contradictsItsRows(change)) {
        time.value.insert(0, unsteadyMark);
    }
    const char* word = change.kind == ChangeKind::Same ? "as " : "than ";
    report.figures = {{describeChangeBriefly(change).text, word + baselineName}, time};
}

void addChange(Report& report, const std::optional<Change>& change, const std::string& baselineName,
               bool expectsPairedRun) {
    if (!change) {
        report.change = {.text = baselineName + " has no result to compare with this one.",
                         .tone = Tone::Neutral,
                         .isVerbatim = true};
        return;
    }
    if (change->kind == ChangeKind::NowFails) {
        report.change = {.text = "Its output differs from that of " + baselineName +
                                 ", so their times do not compare.",
                         .tone = Tone::Bad,
                         .isVerbatim = true};
        return;
    }
    std::string baseline = baselineName;
    if (const std::string device = deviceAndHost(*change->before); device != deviceAndHost(*change->after)) {
        baseline += " on " + device;
    }
    report.change = describeChange(*change, baseline);
    if (expectsPairedRun && !change->isPaired) {
        report.change.text += ", from separate runs";
    }
    if (contradictsItsRows(*change)) {
        report.caveats.insert(
            report.caveats.begin(),
            {"the machine was unsteady", fmt::format("Run separately, the two took {} and {}. The change is "
                                                     "from timing them in turns, which is fairer",
                                                     formatTime(change->before->medianUs.value_or(0)),
                                                     formatTime(change->after->medianUs.value_or(0)))});
    }
}

} // namespace kernelscope
