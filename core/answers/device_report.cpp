#include "answers/device_report.hpp"

#include "analysis/copy_ceiling.hpp"
#include "analysis/overview.hpp"
#include "analysis/status_words.hpp"

namespace kernelscope {
namespace {

std::vector<Figure> figuresOf(const DeviceRates& rates) {
    std::vector<Figure> figures;
    if (rates.copyGbPerS) {
        figures.push_back({formatRounded(*rates.copyGbPerS, 3), "GB/s in a copy"});
    }
    if (rates.gflops) {
        figures.push_back({formatRounded(*rates.gflops, 3), "GFLOP/s in f32"});
    }
    return figures;
}

Note noteOnLimits(const RunRecord& summary) {
    std::vector<std::string> lines;
    for (const auto& [label, value] : summary.rateProperties()) {
        lines.push_back(fmt::format("{}: {}", label, value));
    }
    const DeviceRates& rates = summary.rates;
    // GFLOP/s divided by GB/s is the number of operations a byte at which arithmetic and memory take equally
    // long. A kernel that does fewer is limited by memory.
    if (rates.gflops && rates.copyGbPerS) {
        lines.push_back(fmt::format("Below {} operations a byte, memory sets a kernel's speed.",
                                    formatRounded(*rates.gflops / *rates.copyGbPerS)));
    }
    return {.headline = fmt::format("{} (driver {})", summary.device, summary.driver),
            .text = fmt::to_string(fmt::join(lines, "\n")),
            .isVerbatim = true};
}

} // namespace

Report reportOfLimits(std::span<const std::shared_ptr<const RunRecord>> summaries) {
    Report report{.headline = "The devices' limits"};
    if (summaries.size() == 1) {
        report.headline = "The device's limits";
        report.figures = figuresOf(summaries.front()->rates);
    }
    for (const auto& summary : summaries) {
        report.notes.push_back(noteOnLimits(*summary));
    }
    return report;
}

Report reportOfOverview(const std::deque<Result>& rows, std::span<const std::size_t> run, const Tally& tally,
                        const RunRecord* summary) {
    Report report{.tone = toneOf(tally.overallStatus()),
                  .headline = tallyWords(tally),
                  .subject = "Five kernels on " + deviceAndHost(rows.at(run.front()))};
    if (tally.countOf(Status::Passed) == run.size()) {
        report.headline = fmt::format("All {} results are right", run.size());
    }
    DeviceRates rates;
    if (summary != nullptr) {
        rates = summary->rates;
    }
    // Both the summary and the run have measured the copy rate. Take the run's, since the plots draw that.
    if (const auto ceiling = copyCeilingOf(rows, run)) {
        rates.copyGbPerS = ceiling->median;
        if (ceiling->isUnsteady()) {
            report.caveats.push_back({ceiling->clauseOnUnsteadiness()});
        }
    }
    report.figures = figuresOf(rates);
    // The notes say in words what the cases' times, over the sizes, show about the device.
    report.notes = overviewOf(rows, run, rates);
    return report;
}

} // namespace kernelscope
