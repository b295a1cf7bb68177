#include "results/cards.hpp"

#include "analysis/device_names.hpp"
#include "analysis/findings.hpp"
#include "models/device_model.hpp"
#include "runs/run_options.hpp"
#include "style/words.hpp"

namespace kernelscope {
namespace {

QString subjectOf(const Result& row) {
    const std::string what = row.isFromJobFile ? row.variant : row.caseName + ' ' + row.variant;
    return qt(
        fmt::format("{}, {} {}, on {}", what, formatCount(row.size), nameOf(row.type), deviceAndHost(row)));
}

std::vector<Card::Figure> speedOf(const Result& row) {
    std::vector<Card::Figure> figures{
        {qt(formatTime(row.medianUs.value_or(0))),
         row.sampleCount ? QString("median of %1").arg(*row.sampleCount) : "median"}};
    // A kernel that does much arithmetic for each byte is better judged by that.
    if (row.isFromJobFile && row.gflopPerS && row.flops > 2 * row.bytes.value_or(0)) {
        figures.push_back({qt(formatRounded(*row.gflopPerS, 3)), "GFLOP/s"});
    } else if (row.gbPerS) {
        figures.push_back(
            {qt(formatRounded(*row.gbPerS, 3) + " GB/s"),
             qt(row.percentOfCopy ? (row.unsteady.percentOfCopy ? unsteadyMark : "") +
                                        formatRounded(*row.percentOfCopy, 2) + "% of a plain copy"
                                  : "throughput")});
    }
    return figures;
}

/// An output of one value needs no chart.
std::vector<Card::Figure> wrongValueOf(const MismatchMap& map) {
    if (map.size != 1 || map.marks.size() != 1) {
        return {};
    }
    const auto text = [](double value) {
        return QString::number(value, 'g', value == std::floor(value) ? 16 : 8);
    };
    const bool isWritten = map.marks.front() != MismatchMap::missing;
    return {{text(map.expected.front()), "Expected"},
            {isWritten ? text(map.actual.front()) : "nothing", "Got"},
            {isWritten ? text(map.actual.front() - map.expected.front()) : "–", "Off by"}};
}

/// "1980 MHz, 312 W, 0.153 mJ a run".
QString gpuStateOf(const Result& row) {
    QStringList parts{row.clockMhz ? QString("%1 MHz").arg(*row.clockMhz) : "",
                      row.powerW ? qt(formatRounded(*row.powerW, 2) + " W") : "",
                      row.energyMj ? qt(formatRounded(*row.energyMj, 3) + " mJ a run") : ""};
    parts.removeAll("");
    return parts.join(", ");
}

QString smallPrintOf(const Result& row) {
    QStringList lines{qt(row.dispatchText()), qt(formatParameters(row.settings())), qt(row.source),
                      qt(row.comment)};
    if (isMeasured(row.status) && row.ciLowUs && row.ciHighUs) {
        lines.prepend(qt(fmt::format(
            "95% interval {} to {}{}", formatTime(*row.ciLowUs), formatTime(*row.ciHighUs),
            row.intervalKind == IntervalKind::Rounds ? fmt::format(", over {} rounds", row.rounds.value_or(0))
                                                     : "")));
    }
    if (isMeasured(row.status) && row.hostSpeedup) {
        lines.prepend(qt((row.unsteady.hostSpeedup ? unsteadyMark : "") + formatRounded(*row.hostSpeedup, 3) +
                         " times as fast as the host baseline"));
    }
    lines += gpuStateOf(row);
    lines += row.unsteady != UnsteadyRatios()
                 ? QString("The machine was too unsteady for the ratios marked %1.").arg(unsteadyMark)
                 : "";
    lines += row.tuning ? qt("Tuning: " + nameOf(*row.tuning)) : "";
    lines.removeAll("");
    return lines.join('\n');
}

QString ratioText(const Change& change) {
    return qt(formatRounded(change.factor(), 3));
}

Tone toneOfChange(const Change& change) {
    return change.kind == ChangeKind::Faster   ? Tone::Good
           : change.kind == ChangeKind::Slower ? Tone::Bad
                                               : Tone::Neutral;
}

bool mayBeNoise(const Change& change) {
    const auto [low, high] = change.percentInterval.value_or(Interval());
    return change.kind == ChangeKind::TooNoisy && (!change.isPaired || (low <= 0 && high >= 0));
}

QString pairedChangeText(const Change& change, const QString& baselineName) {
    if (change.kind == ChangeKind::Same) {
        return "As fast as " + baselineName + ": " + qt(change.phrase());
    }
    QString text = qt(change.phrase()) + " than " + baselineName;
    if (change.isLarge()) {
        const bool isFaster = change.speedUp() >= 1;
        const auto factorAt = [&](double percent) {
            return qt(formatRounded(std::pow(1 + (percent / 100), isFaster ? -1 : 1), 3));
        };
        const auto [low, high] = change.percentInterval.value_or(Interval());
        text = QString("%1 times as %2 as %3 (%4 to %5)")
                   .arg(ratioText(change), isFaster ? "fast" : "slow", baselineName,
                        factorAt(isFaster ? high : low), factorAt(isFaster ? low : high));
    }
    return text + (mayBeNoise(change) ? ". The machine was too unsteady to tell." : "");
}

} // namespace

Card cardOf(const Result& row) {
    Card card{.tone = toneOf(row.status), .status = statusWords(row), .subject = subjectOf(row)};
    if (isMeasured(row.status) && row.medianUs) {
        card.figures = speedOf(row);
    } else if (row.mismatch) {
        card.figures = wrongValueOf(*row.mismatch);
    }
    // The compiler's own errors come before the rest of its log.
    for (const Diagnostic& error :
         row.status == Status::BuildFailed ? compilerErrorsIn(row.message) : std::vector<Diagnostic>()) {
        card.notes.push_back({qt(fmt::format("{}:{}", error.place.file, error.place.line)), qt(error.text)});
    }
    if (row.status == Status::Unchecked && !row.message.empty()) {
        card.notes.push_back({.text = sentenceOf(row.message), .tone = Tone::Caution});
    } else if (row.status == Status::Mismatch && row.message.find('\n') == std::string::npos) {
        // The fault, its size and its cure each get a line.
        for (const QString& part : qt(row.message).split("; ")) {
            card.notes.push_back({.text = sentenceOf(part.toStdString())});
        }
    } else if (!row.message.empty()) {
        card.notes.push_back({.text = qt(row.message),
                              .tone = card.notes.empty() ? std::nullopt : std::optional(Tone::Neutral)});
    }
    for (const Finding& finding : findingsOf(row)) {
        card.notes.insert(finding.isWarning ? card.notes.begin() : card.notes.end(),
                          {qt(finding.headline), qt(finding.reason),
                           finding.isWarning ? std::optional(Tone::Caution) : std::nullopt});
    }
    card.notes.push_back({.text = smallPrintOf(row), .tone = Tone::Neutral});
    return card;
}

Card cardOf(const CheckReport& report) {
    const QString text = qt(report.describe());
    if (!report.faults.empty()) {
        return Card::saying(Tone::Bad, "The check found " + counted(report.faults.size(), "fault"), text);
    }
    return report.isClean() ? Card::saying(Tone::Good, "The check found nothing", text)
                            : Card::saying(report.wasCancelled() ? Tone::Neutral : Tone::Bad,
                                           "The check did not finish", text);
}

Card cardOf(const DeviceInfo& device) {
    return Card::saying({}, shortNameOf(device), propertiesOf(device));
}

Card cardOf(std::span<const std::shared_ptr<const RunRecord>> summaries) {
    Card card{.status = summaries.size() == 1 ? "The device's limits" : "The devices' limits"};
    for (const auto& summary : summaries) {
        std::string text;
        for (const auto& [label, value] : summary->rateProperties()) {
            text += fmt::format("\n{}: {}", label, value);
        }
        card.notes.push_back({qt(shortDeviceName(summary->device)), qt(text)});
    }
    card.figures = figuresOf(summaries.size() == 1 ? summaries.front()->rates : DeviceRates());
    return card;
}

std::vector<Card::Figure> figuresOf(const DeviceRates& rates) {
    std::vector<Card::Figure> figures;
    for (const auto& [rate, caption] :
         {std::pair(rates.copyGbPerS, "GB/s in a copy"), {rates.gflops, "GFLOP/s in f32"}}) {
        if (rate) {
            figures.push_back({qt(formatRounded(*rate, 3)), caption});
        }
    }
    return figures;
}

Card::Note noteOf(const TuningOutcome& outcome) {
    if (outcome.bestSoFar && !outcome.winner) {
        const Result& best = *outcome.bestSoFar;
        return {"Best so far",
                qt(fmt::format(
                    "It is the best of the {} candidates that were tried before the search was cancelled.{}",
                    outcome.triedCount,
                    best.isFromJobFile ? " To run it: " + toCommandLine(optionsOf(best)) : ""))};
    }
    if (!outcome.winner) {
        return {"No winner", qt(outcome.describe())};
    }
    const Result& winner = *outcome.winner;
    std::string text = winner.isFromJobFile && !winner.parameters.empty()
                           ? formatParameters(winner.parameters)
                           : winner.variant + ", " + winner.dispatchText();
    text += fmt::format(". It is the best of the {} candidates that were tried, out of {}.",
                        outcome.triedCount, outcome.countText());
    text += outcome.tied.empty() ? "" : fmt::format(" It ties with {} more.", outcome.tied.size());
    if (outcome.standard && winner.medianUs > 0) {
        text += outcome.standard->tuning == TuningRole::Winner
                    ? " It is what runs without tuning."
                    : fmt::format(" It is {:.2f} times as fast as what runs without tuning.",
                                  outcome.standard->medianUs.value_or(0) / winner.medianUs.value_or(1));
    }
    text += outcome.edges.empty() ? ""
                                  : fmt::format(" Values beyond the list for {} may be faster.",
                                                fmt::join(outcome.edges, ", "));
    return {"Winner", qt(text)};
}

Card::Note describeChange(const Change& change, const QString& baselineName) {
    if (change.isPaired) {
        return {.text = pairedChangeText(change, baselineName), .tone = toneOfChange(change)};
    }
    if (change.kind == ChangeKind::Same) {
        return {.text = qt(fmt::format("As fast as {} ({:+.1f}% in time)", baselineName.toStdString(),
                                       change.percent.value_or(0))),
                .tone = Tone::Neutral};
    }
    return {.text = QString("%1 times as %2 as %3%4")
                        .arg(ratioText(change), change.speedUp() >= 1 ? "fast" : "slow", baselineName,
                             change.kind == ChangeKind::TooNoisy ? ", which may be noise" : ""),
            .tone = toneOfChange(change)};
}

bool contradictsItsRows(const Change& change) {
    const double ofRows = change.before->medianUs.value_or(1) / change.after->medianUs.value_or(1);
    const double percentOfRows = 100 * ((1 / ofRows) - 1);
    const auto [low, high] = change.percentInterval.value_or(Interval());
    return std::abs(std::log(ofRows / change.speedUp())) > 0.1 &&
           (percentOfRows < low || percentOfRows > high);
}

Card::Note describeChangeBriefly(const Change& change) {
    if (change.kind == ChangeKind::NowFails) {
        return {.text = "other output", .tone = Tone::Bad};
    }
    const QString amount = change.isPaired && !change.isLarge()
                               ? QString("%1%").arg(std::abs(change.percent.value_or(0)), 0, 'f', 1)
                               : ratioText(change) + "×";
    return {.text = change.kind == ChangeKind::Same
                        ? "as fast"
                        : amount + (change.speedUp() >= 1 ? " faster" : " slower") +
                              (mayBeNoise(change) ? "?" : ""),
            .tone = toneOfChange(change)};
}

} // namespace kernelscope
