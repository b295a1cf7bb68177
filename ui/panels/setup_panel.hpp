#pragma once

#include "models/kernel_document.hpp"
#include "panels/device_panel.hpp"
#include "panels/dispatch_editor.hpp"
#include "panels/workload_form.hpp"

#include <QTabWidget>

namespace kernelscope {

/// Everything that describes the next run: devices, workload, dispatch and timing.
class SetupPanel : public QWidget {
    Q_OBJECT

public:
    /// While `kernel` is open, the setup applies to it instead of the built-in cases.
    explicit SetupPanel(const KernelDocument& kernel);

    [[nodiscard]] DevicePanel& devices() const { return *devices_; }
    [[nodiscard]] DispatchEditor& dispatch() const { return *dispatch_; }
    void showDispatch() const;

    /// Loads every option except the devices. Throws InputError.
    void load(const RunOptions& options);
    /// Ticks the row's case and variant, and fills in its dispatch.
    void loadDispatchOf(const Result& row);
    void useInput(const QString& path);
    [[nodiscard]] RunOptions options() const;

    /// Returns the first job's dispatch on the first ticked OpenCL device. Throws Error if there is none.
    [[nodiscard]] Dispatch firstDispatch() const;
    /// Returns why the run cannot start, or nullopt if it can.
    [[nodiscard]] std::optional<Diagnostic> obstacle() const;

    [[nodiscard]] Diagnostic inFieldTerms(Diagnostic message) const;

    [[nodiscard]] QSize sizeHint() const override { return {300, 600}; }

signals:
    void changed();

private:
    void review();
    void followKernel();
    void tickVariant(const std::string& caseAndVariant);
    /// Throws InputError.
    [[nodiscard]] std::uint64_t jobCount() const;

    const KernelDocument& kernel_;
    WorkloadForm* workload_ = new WorkloadForm;
    DevicePanel* devices_ = new DevicePanel;
    DispatchEditor* dispatch_ = new DispatchEditor;
    std::array<OptionForm*, 3> forms_;
    QTabWidget* tabs_ = new QTabWidget;
    QLabel* obstacle_;
    QLabel* jobCount_;
};

} // namespace kernelscope
