#include "answers/result_report.hpp"

#include "analysis/build_errors.hpp"
#include "analysis/findings.hpp"
#include "analysis/sample_review.hpp"
#include "analysis/status_words.hpp"
#include "analysis/timeline.hpp"

#include <QStringList>

#include <cmath>

namespace kernelscope {
namespace {

/// What ran, and where: "scan single-pass, 2^20 i32, on DEVICE". For a job file, the case is left out.
std::string subjectOf(const Result& row) {
    std::string kernel = row.variant;
    if (!row.isFromJobFile) {
        kernel = row.caseName + ' ' + row.variant;
    }
    return fmt::format("{}, {} {}, on {}", kernel, formatCount(row.size), nameOf(row.type),
                       deviceAndHost(row));
}

/// The rounded ratio, with a mark in front if the machine was unsteady while it was measured.
std::string ratioWithMark(double ratio, int digits, bool isUnsteady) {
    if (isUnsteady) {
        return unsteadyMark + formatRounded(ratio, digits);
    }
    return formatRounded(ratio, digits);
}

/// The figures at the top of a report: the median time and, if the row has one, a rate.
std::vector<Figure> timeAndRateOf(const Result& row) {
    std::vector<Figure> figures{{formatTime(row.medianUs.value_or(0)), "median"}};
    if (row.sampleCount) {
        figures.front().caption = fmt::format("median of {}", *row.sampleCount);
    }
    // For a kernel with more than two operations for each byte, GFLOP/s says more than GB/s.
    if (row.isFromJobFile && row.gflopPerS && row.flops > 2 * row.bytes.value_or(0)) {
        figures.push_back({formatRounded(*row.gflopPerS, 3), "GFLOP/s"});
    } else if (row.gbPerS) {
        std::string caption = "throughput";
        if (row.percentOfCopy) {
            caption = ratioWithMark(*row.percentOfCopy, /*digits=*/2, row.unsteady.percentOfCopy) +
                      "% of a plain copy";
        }
        figures.push_back({formatRounded(*row.gbPerS, 3) + " GB/s", caption});
    }
    return figures;
}

/// Whole numbers get more digits, so that large integers are shown exactly.
std::string outputValueText(double value) {
    const int digits = value == std::floor(value) ? 16 : 8;
    return QString::number(value, 'g', digits).toStdString();
}

/// The expected and the actual value of an output that has only one element. Empty for a longer output, which
/// gets a chart instead.
std::vector<Figure> wrongValueOf(const MismatchMap& map) {
    if (map.size != 1 || map.marks.size() != 1) {
        return {};
    }
    const double expected = map.expected.front();
    // An element's mark says whether it is right, differs, or is "missing": the kernel never wrote it.
    if (map.marks.front() == MismatchMap::missing) {
        return {{outputValueText(expected), "Expected"}, {"nothing", "Got"}, {"–", "Off by"}};
    }
    const double actual = map.actual.front();
    return {{outputValueText(expected), "Expected"},
            {outputValueText(actual), "Got"},
            {outputValueText(actual - expected), "Off by"}};
}

/// The row's message as paragraphs. How it is split depends on the row's status.
std::vector<Note> notesOnMessage(const Result& row) {
    std::vector<Note> notes;
    if (row.message.empty()) {
        return notes;
    }
    if (row.status == Status::BuildFailed) {
        for (const Diagnostic& error : compilerErrorsIn(row.message)) {
            notes.push_back({fmt::format("{}:{}", error.place.file, error.place.line), error.text});
        }
    }
    if (!notes.empty()) {
        // The whole log follows the errors that were picked from it, as small print.
        notes.push_back({.text = row.message, .tone = Tone::Neutral});
    } else if (row.status == Status::Unchecked) {
        notes.push_back({.text = sentenceOf(row.message), .tone = Tone::Caution});
    } else if (row.status == Status::Mismatch && row.message.find('\n') == std::string::npos) {
        // The message's parts, which give the fault, its extent and its remedy, each get a paragraph.
        for (const QString& part : QString::fromStdString(row.message).split("; ")) {
            notes.push_back({.text = sentenceOf(part.toStdString())});
        }
    } else {
        notes.push_back({.text = row.message});
    }
    for (Note& note : notes) {
        note.isVerbatim = true;
    }
    return notes;
}

/// The GPU's clock, power and energy as far as they are known, such as "1980 MHz, 312 W, 0.153 mJ a run".
std::string gpuStateOf(const Result& row) {
    std::vector<std::string> parts;
    if (row.clockMhz) {
        parts.push_back(fmt::format("{} MHz", *row.clockMhz));
    }
    if (row.powerW) {
        parts.push_back(formatRounded(*row.powerW, 2) + " W");
    }
    if (row.energyMj) {
        parts.push_back(formatRounded(*row.energyMj, 3) + " mJ a run");
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

/// The lesser details of a row, one on each line.
Note smallPrintOf(const Result& row) {
    std::vector<std::string> lines;
    if (isMeasured(row.status) && row.hostSpeedup && row.device != hostDeviceName) {
        lines.push_back(ratioWithMark(*row.hostSpeedup, /*digits=*/3, row.unsteady.hostSpeedup) +
                        " times as fast as the host baseline");
    }
    if (isMeasured(row.status) && row.ciLowUs && row.ciHighUs) {
        lines.push_back(
            fmt::format("95% interval {} to {}", formatTime(*row.ciLowUs), formatTime(*row.ciHighUs)));
        if (row.intervalKind == IntervalKind::Rounds) {
            lines.back() += fmt::format(", over {} rounds", row.rounds.value_or(0));
        }
    }
    if (const auto copyRate = row.copyRate(); copyRate && isMeasured(row.status)) {
        lines.push_back(fmt::format("A copy beside it ran at {} GB/s", formatRounded(*copyRate, 3)));
    }
    lines.push_back(row.dispatchText());
    lines.push_back(formatParameters(row.settings()));
    lines.push_back(row.source);
    lines.push_back(row.comment);
    lines.push_back(gpuStateOf(row));
    if (row.unsteady != UnsteadyRatios()) {
        lines.push_back(fmt::format("The machine was too unsteady for the ratios marked {}.", unsteadyMark));
    }
    if (row.tuning) {
        lines.push_back("Tuning: " + nameOf(*row.tuning));
    }
    std::erase(lines, "");
    return {.text = fmt::to_string(fmt::join(lines, "\n")), .tone = Tone::Neutral, .isVerbatim = true};
}

/// Where in the output the wrong elements lie. The map counts them in bins, which are equal stretches of the
/// output, and each character stands for three bins. A wrong element outranks an unwritten one.
std::string pictureOfMismatch(const MismatchMap& map) {
    constexpr std::size_t binsPerCharacter = 3;
    std::string picture(divideRoundingUp(map.wrong.size(), binsPerCharacter), MismatchMap::right);
    for (std::size_t bin = 0; bin < map.wrong.size(); ++bin) {
        char& mark = picture[bin / binsPerCharacter];
        if (map.wrong[bin] > 0) {
            mark = MismatchMap::differs;
        } else if (map.unwritten[bin] > 0 && mark != MismatchMap::differs) {
            mark = MismatchMap::missing;
        }
    }
    return picture;
}

/// A row for each entry of one sample's timeline, with a bar of '#' for work, or of '.' for a gap.
Table timelineTableOf(const Result& row) {
    const Timeline timeline = Timeline::of(row);
    Table table{{{"Timeline"}, {"Start µs", Table::Content::Numbers}, {"µs", Table::Content::Numbers}, {""}}};
    if (timeline.entries.empty()) {
        return table;
    }
    constexpr double barWidth = 40;
    // The lower limit only prevents a division by zero.
    const double totalUs = std::max(timeline.entries.back().span.endUs(), 1e-9);
    const auto widthOf = [&](double microseconds) {
        return static_cast<std::size_t>(std::min(microseconds / totalUs, 1.0) * barWidth);
    };
    for (const auto& [kind, span] : timeline.entries) {
        std::string bar(widthOf(span.startUs), ' '); // Spaces lead up to the entry's start.
        // The extra character keeps the shortest entry visible.
        bar.append(widthOf(span.durationUs) + 1, kind == Timeline::Kind::Gap ? '.' : '#');
        table.rows.push_back({{span.name, formatRounded(span.startUs), formatRounded(span.durationUs), bar}});
    }
    return table;
}

} // namespace

Report reportOf(const Result& row) {
    Report report{.tone = toneOf(row.status), .headline = statusWords(row), .subject = subjectOf(row)};
    if (isMeasured(row.status) && row.medianUs) {
        report.figures = timeAndRateOf(row);
    } else if (row.mismatch) {
        report.figures = wrongValueOf(*row.mismatch);
    }
    report.notes = notesOnMessage(row);
    for (const Note& finding : findingsOf(row)) {
        // A doubt about the measurement comes before anything that is concluded from it.
        if (finding.tone == Tone::Caution) {
            report.notes.insert(report.notes.begin(), finding);
        } else {
            report.notes.push_back(finding);
        }
    }
    report.notes.push_back(smallPrintOf(row));
    return report;
}

Report detailsOf(const Result& row) {
    Report report{.tables = {timelineTableOf(row)}};
    if (row.mismatch) {
        report.notes.push_back(
            {"From first to last element (x wrong, u unwritten):", pictureOfMismatch(*row.mismatch)});
    }
    if (row.timing && row.timing->samplesUs.size() > 1) {
        const std::vector<double>& samples = row.timing->samplesUs;
        report.notes.push_back(
            {.text = fmt::format("{} samples from {} to {} µs, median {}.", samples.size(),
                                 formatRounded(row.minUs.value_or(0)), formatRounded(row.maxUs.value_or(0)),
                                 formatRounded(row.medianUs.value_or(0)))});
        for (const std::string& remark : reviewSamples(samples).remarks()) {
            report.notes.push_back({.text = remark});
        }
    }
    if (row.build) {
        for (const auto& [label, value] : buildProperties(*row.build)) {
            report.notes.push_back({.headline = label + ':', .text = value, .isVerbatim = true});
        }
    }
    return report;
}

} // namespace kernelscope
