#pragma once

#include "formats/dispatch_file.hpp"
#include "panels/option_form.hpp"

#include <QLabel>
#include <QPlainTextEdit>

namespace kernelscope {

/// The dispatch as fields and as a file's text, kept in step, with what each ticked device makes of it.
class DispatchEditor : public OptionForm {
    Q_OBJECT

public:
    DispatchEditor();

    void setDevices(std::vector<DeviceInfo> devices);

    /// Why the text cannot be used. The fields then still hold the last values that could.
    [[nodiscard]] const std::optional<std::string>& textError() const { return textError_; }

    [[nodiscard]] bool hasError() const { return hasError_; }

    /// Both throw InputError.
    void open(const QString& path);
    void save(const QString& path) const;

signals:
    /// A file that was opened names the variant that it is for, as CASE:NAME.
    void variantNamed(const std::string& caseAndVariant);
    void failed(const kernelscope::Diagnostic& error);

protected:
    void changeEvent(QEvent* event) override;

private:
    void addButtons();
    void fieldsChanged();
    void textChanged();
    void review();
    [[nodiscard]] std::vector<DispatchRequest> dispatches() const;

    QLineEdit* grid_;
    QLineEdit* group_;
    QLineEdit* wave_;
    QLineEdit* items_;
    QLineEdit* comment_;
    QLabel* groups_;
    QLabel* verdicts_;
    QPlainTextEdit* text_ = new QPlainTextEdit;
    std::vector<DeviceInfo> devices_;
    std::optional<std::string> textError_;
    bool hasError_ = false;
    bool isSyncing_ = false;
};

} // namespace kernelscope
