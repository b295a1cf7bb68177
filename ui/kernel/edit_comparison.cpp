#include "kernel/edit_comparison.hpp"

#include "widgets/buttons.hpp"

namespace kernelscope {
namespace {

// The rules of the automatic comparison and of the one that the user asks for. The threshold is the smallest
// change that counts as faster or slower, and `seconds` is the time limit. Neither set of rules restarts the
// worker, so that the next edit runs without delay.
constexpr VersusRules afterEachEdit{.thresholdPercent = 2, .seconds = 1.5, .renewsWorker = false};
constexpr VersusRules whenAsked{.thresholdPercent = 1, .renewsWorker = false};

/// Kernels that take longer than this are compared only when the user asks. For a kernel that takes exactly
/// this long, three rounds last about three seconds.
constexpr double longestQuickKernelUs = 50'000;

} // namespace

EditComparison::EditComparison(Page& page, Workbench& bench)
    : action(localAction(page, "compareWithBaseline", "compare_arrows", "Compare in turns",
                         [this] { start(whenAsked); })),
      workspace_(page.workspace()), bench_(bench) {
    action->setToolTip("Time this and the baseline alternately, so that a busy machine slows both alike");
    connect(&bench.runner, &RunController::started, this,
            [this](std::size_t run) { optionsByRun_[run] = nextOptions_; });
    // The runner emits `ended` only after a run or a search, and `finished` after any work. So a paired run
    // does not count as a new run here.
    connect(&bench.runner, &RunController::ended, this,
            [this] { hasNewRun_ = bench_.runner.tally().isSuccess(); });
    connect(&bench.runner, &RunController::compared, this, [this](const Change& change) {
        // The map is empty if the results were cleared in the meantime. The two rows are then gone.
        if (!optionsByRun_.empty()) {
            bench_.runs.notePairedChange(baselineRow_, candidateRow_, change);
            // Selecting the row again makes the result panel show the new change.
            bench_.select(bench_.selectedRow());
        }
    });
    // The action is disabled while the runner is at work.
    connect(&bench.runner, &RunController::progressed, this, [this] { action->setEnabled(false); });
    connect(&bench.runner, &RunController::finished, this,
            [this] { action->setEnabled(!bench_.runner.isRunning()); });
    connect(&workspace_.results, &ResultsModel::cleared, this, [this] { optionsByRun_.clear(); });
}

std::optional<DeviceInfo> EditComparison::deviceOf(std::size_t row) const {
    if (!optionsByRun_.contains(workspace_.results.runOf(row))) {
        return std::nullopt;
    }
    const Result& result = workspace_.results.rows()[row];
    for (const DeviceInfo& device : workspace_.devices.usable()) {
        if (device.name == result.device && device.index == result.deviceIndex &&
            device.host == result.host && !device.isHost) {
            return device;
        }
    }
    return std::nullopt;
}

std::optional<DeviceInfo> EditComparison::deviceFor(std::size_t row) const {
    const auto baselineRow = bench_.runs.baselineRowOf(row);
    std::optional<DeviceInfo> device = deviceOf(row);
    if (!baselineRow || !device) {
        return std::nullopt;
    }
    const std::optional<DeviceInfo> ofBaseline = deviceOf(*baselineRow);
    if (!ofBaseline || !ofBaseline->isSameAs(*device)) {
        return std::nullopt;
    }
    return device;
}

void EditComparison::compareIfQuick() {
    if (!hasNewRun_) {
        return;
    }
    hasNewRun_ = false;
    const auto row = bench_.selectedRow();
    if (!row) {
        return;
    }
    // The change against the baseline comes from the two rows' own times until a paired run has replaced it.
    const auto change = bench_.runs.changeOf(*row);
    if (change && !change->isPaired &&
        std::max(change->before->medianUs, change->after->medianUs) <= longestQuickKernelUs) {
        start(afterEachEdit);
    }
}

RowOfRun EditComparison::rowOfRun(std::size_t row) const {
    const ResultsModel& results = workspace_.results;
    return {results.rows()[row], optionsByRun_.at(results.runOf(row))};
}

void EditComparison::start(const VersusRules& rules) {
    const auto row = bench_.selectedRow();
    if (!row || workspace_.isMeasuring()) {
        return;
    }
    const auto baselineRow = bench_.runs.baselineRowOf(*row);
    const auto device = deviceFor(*row);
    if (!baselineRow || !device) {
        return;
    }
    baselineRow_ = *baselineRow;
    candidateRow_ = *row;
    const QString baselineTitle = bench_.runs.titleOf(workspace_.results.runOf(*baselineRow));
    bench_.runner.compare("Timing it in turns with " + baselineTitle, rowOfRun(*baselineRow), rowOfRun(*row),
                          *device, rules);
}

} // namespace kernelscope
