#pragma once

#include "formats/dispatch_file.hpp"
#include "setup/option_form.hpp"

#include <QLabel>
#include <QPlainTextEdit>

namespace kernelscope {

/// Edits the dispatch (grid, group, wave, and elements per work-item) both as fields and as a dispatch file's
/// text, and keeps the two in sync. It shows whether each ticked device can launch it.
class DispatchEditor : public OptionForm {
    Q_OBJECT

public:
    DispatchEditor();

    void setDevices(std::vector<DeviceInfo> devices);

    /// Why the text is invalid, if it is. If it does not parse, the fields keep their previous values.
    [[nodiscard]] const std::optional<std::string>& textError() const { return textError_; }

    /// Whether the editor shows an error in the text or in the fields. A device's refusal does not count.
    [[nodiscard]] bool hasError() const { return hasError_; }

    /// Loads a dispatch file into the text and the fields. Throws InputError.
    void open(const QString& path);
    /// Writes the text as a dispatch file. Throws InputError.
    void save(const QString& path) const;

signals:
    /// Emitted when a file is opened, with the variant that it names as CASE:NAME, or empty if it names none.
    void variantNamed(const std::string& caseAndVariant);
    void failed(const kernelscope::Diagnostic& error);

protected:
    void changeEvent(QEvent* event) override;

private:
    /// All that the user has typed into the editor.
    struct Entries {
        RunOptions fields;
        QString text;
    };

    void addButtons();
    /// Whether the text and the dispatch's fields are all empty, which leaves the dispatch to KernelScope.
    [[nodiscard]] bool isAutomatic() const;
    /// Empties the dispatch, or brings back what the previous call emptied.
    void toggleAutomatic();
    void copyFieldsToText();
    void copyTextToFields();
    /// Updates the CUDA launch, each device's verdict and the Automatic button.
    void refreshStatus();
    /// Every combination of the fields' values. Throws InputError if the text or a field is invalid.
    [[nodiscard]] std::vector<DispatchSettings> dispatches() const;

    QLineEdit* grid_;
    QLineEdit* group_;
    QLineEdit* wave_;
    QLineEdit* items_;
    QLineEdit* comment_;
    QLabel* launch_;
    QLabel* verdicts_;
    QPlainTextEdit* text_ = new QPlainTextEdit;
    std::vector<DeviceInfo> devices_;
    std::optional<std::string> textError_;
    QAction* automatic_;
    std::optional<Entries> beforeAutomatic_; ///< What Undo brings back.
    bool hasError_ = false;
    bool isSyncing_ = false; ///< The text or the fields are being rewritten, and not edited by the user.
};

} // namespace kernelscope
