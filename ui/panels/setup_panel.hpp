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
    /// While a kernel is open, the setup is for that one.
    explicit SetupPanel(const KernelDocument& kernel);

    [[nodiscard]] DevicePanel& devices() const { return *devices_; }
    [[nodiscard]] DispatchEditor& dispatch() const { return *dispatch_; }
    void showDispatch() const;

    /// All but the devices. Throws InputError.
    void load(const RunOptions& options);
    /// Ticks the row's case and variant, and fills in its dispatch.
    void loadDispatchOf(const Result& row);
    void useInput(const QString& path);
    [[nodiscard]] RunOptions options() const;

    /// What the first job would launch on the first ticked device. Throws an Error that says why there is
    /// none.
    [[nodiscard]] Dispatch firstDispatch() const;
    /// Why the run cannot start; nothing if it can.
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
