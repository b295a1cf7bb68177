#pragma once

#include "inspect/lines/line_simulator.hpp"
#include "kernel/kernel_page_parts.hpp"
#include "kernel/lines_panel.hpp"

namespace kernelscope {

/// Simulates the selected result's job once its run is over, and shows the cost of each line in the editor
/// and in the Lines tab. A simulation would disturb a measurement, so it stops when one starts.
class KernelLines : public QObject {
public:
    explicit KernelLines(KernelPageParts parts);

    LinesPanel* const panel = new LinesPanel;

    /// Stops any simulation, and removes the costs from the editor and the tab.
    void forget();
    [[nodiscard]] bool isBusy() const { return underWay_.has_value(); }

private:
    /// A job that is being simulated, or has been.
    struct SimulatedJob {
        RunOptions options;
        QString includesState;
        std::string runName;
        std::string settings; ///< The other sizes and the parameters, which tell the rows of one run apart.
        std::string problem;  ///< The case and its sizes. Costs can be compared only if this is the same.
        std::shared_ptr<const LineCosts> costs; ///< Null unless the simulation has succeeded.
    };

    void followSelection();
    void stop();
    void simulate(SimulatedJob job);
    void showOutcome(const Result& row);
    /// How the costs differ from those that are shown. Empty if the two cannot be compared.
    [[nodiscard]] std::string changeTo(const SimulatedJob& job) const;
    void showHeat(const LineCosts& costs);
    void showFailure(const std::string& cause);
    void finish(std::size_t findingCount);
    void markIfOutdated();
    [[nodiscard]] bool isOutdated() const;
    [[nodiscard]] std::string ownFile() const { return parts_.kernel.source().name().toStdString(); }

    KernelPageParts parts_;
    LineSimulator simulator_;
    /// Tells the background thread's latest preparation of a job from earlier ones, whose results are
    /// dropped.
    std::uint64_t wantedPreparation_ = 0;
    std::optional<SimulatedJob> underWay_;
    std::optional<SimulatedJob> shown_;
    bool hasHeat_ = false; ///< The editor's margin has the costs of `shown_`.
    QString windowStatus_; ///< The latest text of the window's status bar.
};

} // namespace kernelscope
