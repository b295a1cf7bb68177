#include "benchmark/overview_card.hpp"

#include "analysis/overview.hpp"
#include "results/cards.hpp"
#include "runs/expansion.hpp"
#include "style/words.hpp"

namespace kernelscope {

RunOptions overviewOptions(const DeviceInfo& device, const RunOptions& where) {
    // Every third of the usual sizes still shows the shape of the curves.
    const std::vector<std::uint64_t> usual = defaultSizes(device);
    std::vector<std::string> sizes;
    for (std::size_t index = (usual.size() - 1) % 3; index < usual.size(); index += 3) {
        sizes.push_back(formatCount(usual[index]));
    }
    RunOptions options = where.onlyDevices();
    options.sizes = fmt::to_string(fmt::join(sizes, ","));
    return options;
}

Card overviewCard(const ResultsModel& results, std::size_t run, const RunRecord* summary) {
    const MeasuredRun& measured = results.runs().at(run);
    const bool areAllRight = measured.tally.countOf(Status::Passed) == measured.rows.size();
    Card card{.tone = toneOf(measured.tally.mostTelling()),
              .status = areAllRight ? QString("All %1 results are right").arg(measured.rows.size())
                                    : tallyWords(measured.tally),
              .subject = "Five kernels on " + qt(deviceAndHost(results.rows().at(measured.rows.front())))};
    DeviceRates rates = summary != nullptr ? summary->rates : DeviceRates();
    // The copy rate was measured twice. The plot and the percentages use the run's own.
    if (const auto own = results.rows().at(measured.rows.back()).copyRate()) {
        rates.copyGbPerS = own;
    }
    card.figures = figuresOf(rates);
    for (const Finding& finding : overviewOf(results.rows(), measured.rows, rates)) {
        card.notes.push_back({qt(finding.headline), qt(finding.reason)});
    }
    return card;
}

} // namespace kernelscope
