#pragma once

#include "inspect/lines/line_simulator.hpp"
#include "kernel/kernel_page_parts.hpp"
#include "kernel/lines_panel.hpp"

namespace kernelscope {

/// The "heat" of a file's lines: each one's share of the cost, and its findings.
std::map<std::uint64_t, LineHeat> heatOf(const LineCosts& costs, const std::string& file,
                                         bool isAnswer = false);

/// Simulates the selected result's job once its run is over, and shows the cost of each line in the editor
/// and in the Lines tab. A simulation would disturb a measurement, so it stops when one starts.
class KernelLines : public QObject {
    Q_OBJECT

public:
    /// `parts` refers to the Kernel page and its members: the open kernel, the setup's fields, the editor,
    /// the workbench with its selected row and its tabs, and the history of the edits.
    explicit KernelLines(KernelPageParts parts);

    LinesPanel* const panel;

    /// Stops any simulation, and removes the costs from the editor and the tab.
    void forget();
    [[nodiscard]] bool isBusy() const { return underWay_.has_value(); }
    /// Shows the costs that the hardware has counted in `counted`, a repetition of `row`, in place of the
    /// simulated ones. If there are none, it says why.
    void showCounters(std::size_t row, const Result& counted);
    /// The costs of the row's job, if those are shown. Otherwise null.
    [[nodiscard]] const LineCosts* costsOf(std::size_t row) const;

signals:
    /// Other costs are shown now.
    void costed();

private:
    /// A job that is being simulated, or has been.
    struct SimulatedJob {
        RunOptions options;
        /// A text that changes whenever a file that the source includes changes on disk.
        QString includesState;
        std::string runName;
        std::string settings; ///< The other sizes and the parameters, which tell the rows of one run apart.
        std::string problem;  ///< The case and its sizes. Costs can be compared only if this is the same.
        std::shared_ptr<const LineCosts> costs; ///< Null unless the simulation has succeeded.

        [[nodiscard]] bool isSameAs(const std::optional<SimulatedJob>& other) const {
            return other && other->options == options && other->includesState == includesState;
        }
    };

    /// Empty unless the row is a kernel's result of this page.
    [[nodiscard]] std::optional<SimulatedJob> jobOf(std::size_t row) const;
    /// Starts simulating the selected result's job, unless its costs are shown or being simulated already.
    void followSelection();
    /// Cancels the simulation, or its preparation. The costs that are shown stay.
    void stop();
    /// Prepares the job on a background thread, and then hands it to the simulator.
    void simulate(SimulatedJob job);
    /// Shows the costs in the simulator's row, or the reason why it has none.
    void showOutcome(const Result& row);
    /// Says how the job's costs differ from the shown ones. Empty if the two cannot be compared.
    [[nodiscard]] std::string describeChangeTo(const SimulatedJob& job) const;
    void showFailure(const std::string& cause);
    /// Shows the Lines tab, with the number of findings in its title. Every completed simulation ends here.
    void finishSimulation(std::size_t findingCount);
    /// Updates the tab's warning and the editor's heat, according to whether the text has been edited.
    void markIfOutdated();
    /// True if nothing is shown, or if the editor's text differs from the simulated one.
    [[nodiscard]] bool isOutdated() const;
    /// The name of the source file in the editor.
    [[nodiscard]] std::string ownFile() const { return parts_.kernel.source().name().toStdString(); }

    KernelPageParts parts_;
    LineSimulator simulator_;
    /// The number of the latest preparation on the background thread. A preparation that ends with another
    /// number has been cancelled or replaced, so its result is dropped.
    std::uint64_t latestPreparation_ = 0;
    std::optional<SimulatedJob> underWay_;
    std::optional<SimulatedJob> shown_;
    bool hasHeat_ = false; ///< The editor's margin has the costs of `shown_`.
    QString windowStatus_; ///< The latest text of the window's status bar.
};

} // namespace kernelscope
