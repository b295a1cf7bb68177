#include "kernel/row_inspector.hpp"

#include "kernel/output_dialog.hpp"

namespace kernelscope {

RowInspector::RowInspector(Page& page, Workbench& bench, const EditComparison& origins, KernelLines& lines)
    : page_(page), bench_(bench), origins_(origins), lines_(lines) {
    const auto isFree = [this] { return !page_.workspace().isMeasuring() || bench_.runner.isComparing(); };
    page.offer(
        Command::ViewOutput, [this] { viewOutput(); },
        [this, isFree] {
            const Result* row = bench_.selectedResult();
            return isFree() && selectedDevice() &&
                   (isMeasured(row->status) || row->status == Status::Mismatch);
        });
    page.offer(
        Command::ReadCounters, [this] { readCounters(); },
        [this, isFree] {
            const std::optional<DeviceInfo> device = selectedDevice();
            return isFree() && device && device->nvidiaMajor > 0 &&
                   isMeasured(bench_.selectedResult()->status);
        });
    connect(&bench.runner, &RunController::finished, this, &RowInspector::startWaiting, Qt::QueuedConnection);
}

std::optional<DeviceInfo> RowInspector::selectedDevice() const {
    if (const auto row = bench_.selectedRow()) {
        return origins_.deviceOf(*row);
    }
    return std::nullopt;
}

void RowInspector::repeat(const QString& status, const std::function<void(Job&)>& adapt,
                          const std::function<void(std::size_t, const RunController::Repetition&)>& done) {
    const std::size_t row = bench_.selectedRow().value_or(0);
    waiting_ = [=, this, measured = origins_.rowOfRun(row),
                device = selectedDevice().value_or(DeviceInfo())] {
        bench_.runner.repeat(status, measured, device, adapt, std::bind_front(done, row));
    };
    if (bench_.runner.isRunning()) {
        bench_.runner.cutComparisonShort();
    } else {
        startWaiting();
    }
}

void RowInspector::startWaiting() {
    if (const std::function<void()> start = std::exchange(waiting_, {})) {
        start();
    }
}

void RowInspector::viewOutput() {
    const auto askForOutput = [](Job& job) {
        job.returnsOutput = true;
        // Only the output is wanted, and the row already has the job's time and verdict.
        job.method.samples = 1;
        job.method.readsCopyRate = false;
        job.method.readsGpuState = false;
        job.method.skipsRunsAfterTiming = true;
    };
    repeat("Fetching the output", askForOutput,
           [this](std::size_t row, const RunController::Repetition& repeated) {
               if (repeated.output) {
                   const Result& result = page_.workspace().results.rows().at(row);
                   const QString title = bench_.runs.titleOf(page_.workspace().results.runOf(row)) + ": " +
                                         qt(result.label() + ", " + lowerCase(statusWords(result)));
                   (new OutputDialog(repeated.output, repeated.shape, title, &page_))->show();
               } else if (isFailure(repeated.row.status)) {
                   bench_.refuse(
                       Diagnostic::of("the job gave no output this time: {}", repeated.row.message));
               } else {
                   bench_.refuse(
                       Diagnostic::of("the output is larger than {}; save it with kernelscope-cli run --dump",
                                      formatBytes(RunController::largestViewedOutput)));
               }
           });
}

void RowInspector::readCounters() {
    repeat(
        "Reading the hardware's counters", [](Job& job) { job.purpose = Purpose::Count; },
        [this](std::size_t row, const RunController::Repetition& repeated) {
            lines_.showCounters(row, repeated.row);
        });
}

} // namespace kernelscope
