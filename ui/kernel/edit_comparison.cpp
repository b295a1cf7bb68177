#include "kernel/edit_comparison.hpp"

#include "widgets/buttons.hpp"

namespace kernelscope {
namespace {

// The editor keeps its worker, so that the next edit is answered quickly.
constexpr VersusRules afterEachEdit{.thresholdPercent = 2, .seconds = 1.5, .renewsWorker = false};
constexpr VersusRules onRequest{.thresholdPercent = 1, .renewsWorker = false};

/// Three rounds of two such kernels take about three seconds.
constexpr double longestUnaskedUs = 50'000;

} // namespace

EditComparison::EditComparison(Page& page, Workbench& bench)
    : action(localAction(page, "raceBaseline", "compare_arrows", "Compare in turns",
                         [this] { start(onRequest); })),
      workspace_(page.workspace()), bench_(bench) {
    action->setToolTip("Time this and the baseline alternately, so that a busy machine slows both alike");
    connect(&bench.runner, &RunController::started, this, [this](std::size_t run) { options_[run] = next_; });
    connect(&bench.runner, &RunController::ended, this,
            [this] { owesFollowUp_ = bench_.runner.tally().isSuccess(); });
    connect(&bench.runner, &RunController::compared, this, [this](const Change& change) {
        if (!options_.empty()) {
            bench_.runs.notePairedChange(compared_.first, compared_.second, change);
            bench_.select(bench_.selectedRow());
        }
    });
    connect(&bench.runner, &RunController::progressed, this, [this] { action->setEnabled(false); });
    connect(&bench.runner, &RunController::finished, this,
            [this] { action->setEnabled(!bench_.runner.isRunning()); });
    connect(&workspace_.results, &ResultsModel::cleared, this, [this] { options_.clear(); });
}

std::optional<DeviceInfo> EditComparison::deviceFor(std::size_t row) const {
    const ResultsModel& results = workspace_.results;
    const auto before = bench_.runs.baselineRowOf(row);
    if (!before || !options_.contains(results.runOf(*before)) || !options_.contains(results.runOf(row))) {
        return std::nullopt;
    }
    const Result& edit = results.rows()[row];
    for (const DeviceInfo& device : workspace_.devices.ticked()) {
        if (device.name == edit.device && device.index == edit.deviceIndex && device.host == edit.host &&
            device.index == results.rows()[*before].deviceIndex && !device.isHost) {
            return device;
        }
    }
    return std::nullopt;
}

void EditComparison::followUp() {
    if (!owesFollowUp_) {
        return;
    }
    owesFollowUp_ = false;
    const auto row = bench_.selectedRow();
    if (!row) {
        return;
    }
    const auto change = bench_.runs.changeOf(*row);
    if (change && !change->isPaired &&
        std::max(change->before->medianUs, change->after->medianUs) <= longestUnaskedUs) {
        start(afterEachEdit);
    }
}

RowOfRun EditComparison::rowOfRun(std::size_t row) const {
    const ResultsModel& results = workspace_.results;
    return {results.rows()[row], options_.at(results.runOf(row))};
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
    compared_ = {*baselineRow, *row};
    const QString baselineTitle = bench_.runs.titleOf(workspace_.results.runOf(*baselineRow));
    bench_.runner.compare("Timing it in turns with " + baselineTitle, rowOfRun(*baselineRow), rowOfRun(*row),
                          *device, rules);
}

} // namespace kernelscope
