#pragma once

#include "runs/run_options.hpp"
#include "widgets/fold.hpp"

#include <QFormLayout>
#include <QLineEdit>
#include <QWidget>

#include <functional>

namespace kernelscope {

/// A form whose fields each hold the text of one option. A field's object name is its flag without "--".
class OptionForm : public QWidget {
    Q_OBJECT

public:
    virtual void load(const RunOptions& options);
    virtual void store(RunOptions& options) const;

    /// Replaces the command-line flags in a message with the labels of their fields.
    [[nodiscard]] Diagnostic inFieldTerms(const Diagnostic& message) const;

signals:
    void changed();

protected:
    using Member = std::string RunOptions::*;

    OptionForm();

    /// The layout that new fields go into.
    [[nodiscard]] QFormLayout& form() const { return *form_; }
    /// The fields that are added from now on are folded away under this title.
    void startFold(const QString& title);
    /// Whether anything in the fold differs from its default.
    [[nodiscard]] virtual bool usesFoldedFields() const;

    /// `automatic` is the placeholder text. Any `suggestions` appear in a drop-down list.
    QLineEdit* addText(const QString& label, Member member, const QString& automatic,
                       const QStringList& suggestions = {});
    QLineEdit* addParameter(const QString& label, const std::string& name, const QString& automatic,
                            const QString& help);
    QLineEdit* addFile(const QString& label, Member member, const QString& automatic, const QString& filter);

    /// The first choice is the default.
    QWidget* addChoice(const QString& label, Member member, const QStringList& choices);

    void addRow(const QString& label, QWidget* field);
    /// Shows or hides a field with its label. A hidden field is also disabled.
    static void setRowVisible(QWidget* field, bool isVisible);

private:
    struct Field {
        QString flag;
        QString label;
        std::function<std::string&(RunOptions&)> option;
        std::function<QString()> text;
        std::function<void(const QString&)> setText;
    };

    static Field fieldFor(const QString& label, Member member, QWidget& widget);
    void addLineEdit(Field field, QLineEdit* edit, QWidget* row, const QString& automatic);

    static QFormLayout* startSection(QWidget& section);

    QFormLayout* form_ = nullptr;
    std::size_t firstFolded_ = 0;
    std::vector<Field> fields_;
};

} // namespace kernelscope
