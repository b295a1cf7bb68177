#pragma once

#include "inspect/lines/line_simulator.hpp"
#include "kernel/kernel_verdict.hpp"
#include "kernel/lines_panel.hpp"

namespace kernelscope {

/// Simulates the selected result's job once its run is over, and shows the costs in the editor and in the
/// Lines tab. It gives way to any measurement, which it would otherwise disturb.
class KernelLines : public QObject {
public:
    explicit KernelLines(KernelVerdict::Parts parts);

    LinesPanel* const panel = new LinesPanel;

    void forget();
    [[nodiscard]] bool isBusy() const { return underWay_.has_value(); }

private:
    /// What was simulated.
    struct Subject {
        RunOptions options;
        QString includesState;
        std::string runName;
        std::string settings;
        std::string problem; ///< Costs can be compared only if this is the same.
        std::shared_ptr<const LineCosts> costs;
    };

    void followSelection();
    void stop();
    void simulate();
    void showOutcome(const Result& row);
    void showHeat(const LineCosts& costs);
    void showFailure(const std::string& cause);
    void finish(std::size_t findings);
    void markIfOutdated();
    [[nodiscard]] bool isOutdated() const;
    [[nodiscard]] std::string ownFile() const { return parts_.kernel.source().name().toStdString(); }

    KernelVerdict::Parts parts_;
    LineSimulator simulator_;
    std::unique_ptr<QObject> preparation_; ///< Deleting it discards the jobs that are being prepared.
    std::optional<Subject> underWay_;
    std::optional<Subject> shown_;
    bool hasHeat_ = false;
    QString status_; ///< The window's latest.
};

} // namespace kernelscope
