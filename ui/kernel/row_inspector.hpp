#pragma once

#include "kernel/edit_comparison.hpp"
#include "kernel/kernel_lines.hpp"

namespace kernelscope {

/// Offers the two commands that run the selected row's job once more to learn more about it: View output and
/// Read hardware counters.
class RowInspector : public QObject {
public:
    /// `origins` knows the options and the device behind each row.
    RowInspector(Page& page, Workbench& bench, const EditComparison& origins, KernelLines& lines);

private:
    /// Empty unless the selected row's job can run again.
    [[nodiscard]] std::optional<DeviceInfo> selectedDevice() const;
    /// Repeats the selected row's job, and passes the row's index and the outcome to `done`. A comparison
    /// that is under way is cut short first.
    void repeat(const QString& status, const std::function<void(Job&)>& adapt,
                const std::function<void(std::size_t, const RunController::Repetition&)>& done);
    void startWaiting();
    void viewOutput();
    void readCounters();

    Page& page_;
    Workbench& bench_;
    const EditComparison& origins_;
    KernelLines& lines_;
    std::function<void()> waiting_; ///< Starts the repetition once the runner is free. Usually empty.
};

} // namespace kernelscope
