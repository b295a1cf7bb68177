#pragma once

#include "models/kernel_document.hpp"
#include "setup/dispatch_editor.hpp"
#include "setup/workload_form.hpp"
#include "workspace/workspace.hpp"

namespace kernelscope {

/// Describes a page's next run: its workload, dispatch and timing, on the ticked devices.
class SetupPanel : public QWidget {
    Q_OBJECT

public:
    /// The setup is for `kernel`, or for the built-in cases if that is null.
    SetupPanel(Workspace& workspace, const KernelDocument* kernel);

    [[nodiscard]] WorkloadForm& workload() const { return *workload_; }
    [[nodiscard]] DispatchEditor& dispatch() const { return *dispatch_; }

    /// Loads the options that the forms have fields for, which leaves out the devices. A dispatch file that
    /// they name is read into the fields. Throws InputError.
    void load(const RunOptions& options);
    /// Ticks the row's case and variant, and fills in its dispatch.
    void loadDispatchOf(const Result& row);

    /// The options exactly as they are typed into the forms.
    [[nodiscard]] RunOptions fields() const;
    /// The options for a run: fields(), together with the ticked devices and the open kernel.
    [[nodiscard]] RunOptions options() const;
    /// A dispatch to draw, from the first value of each field. Unless the grid and the group are both given,
    /// the job is planned on the first ticked OpenCL device, at the last of the sizes. Throws Error if that
    /// cannot be done, as for a job file.
    [[nodiscard]] Dispatch firstDispatch() const;
    /// Why the run cannot start, or nullopt if it can.
    [[nodiscard]] const std::optional<Diagnostic>& startError() const { return startError_; }
    /// True if there is a start error that neither the dispatch editor nor the device panel shows already.
    [[nodiscard]] bool needsStartErrorShown() const;
    /// How many jobs the run would have. It is 0 for a job file, whose jobs are not counted, and if the
    /// fields are invalid.
    [[nodiscard]] std::uint64_t jobCount() const { return jobCount_; }
    /// Replaces the command-line flags in a message with the labels of their fields.
    [[nodiscard]] Diagnostic inFieldTerms(Diagnostic message) const;

signals:
    void changed();

private:
    /// Updates startError() and jobCount(), and emits changed().
    void revalidate();
    /// Adapts the forms to the open kernel, which is either a job file or a copy of a built-in variant.
    void followKernel();
    /// Ticks this variant and its case, in place of all others. An empty or unknown name changes nothing.
    void tickVariant(const std::string& caseAndVariant);
    /// Returns why the run cannot start. It also sets `jobCount_`.
    std::optional<Diagnostic> findStartError();

    const DeviceModel& devices_;
    const KernelDocument* kernel_;
    WorkloadForm* workload_ = new WorkloadForm;
    DispatchEditor* dispatch_ = new DispatchEditor;
    std::array<OptionForm*, 3> forms_;
    std::optional<Diagnostic> startError_;
    std::uint64_t jobCount_ = 0;
};

} // namespace kernelscope
