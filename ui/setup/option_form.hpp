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

    /// Adds a text field for the option `member`. The `placeholder` says what applies while the field is
    /// empty. Any `suggestions` appear in a drop-down list, after "auto", and the returned field is then a
    /// child of that list's box.
    QLineEdit* addText(const QString& label, Member member, const QString& placeholder,
                       const QStringList& suggestions = {});
    /// Adds a text field for the built-in cases' parameter `name`.
    QLineEdit* addParameter(const QString& label, const std::string& name, const QString& placeholder,
                            const QString& help);
    /// Adds a text field for a path, with a button that opens a file dialog. The two share a parent widget.
    QLineEdit* addFile(const QString& label, Member member, const QString& placeholder,
                       const QString& filter);

    /// Adds a drop-down list. The first choice is the default.
    QWidget* addChoice(const QString& label, Member member, const QStringList& choices);

    void addRow(const QString& label, QWidget* field);
    /// Shows or hides a field with its label. A hidden field is also disabled.
    static void setRowVisible(QWidget* field, bool isVisible);

private:
    /// Ties a widget to its option. `option` finds the option's text in a RunOptions, and `text` and
    /// `setText` read and write the widget.
    struct Field {
        QString flag;
        QString label;
        std::function<std::string&(RunOptions&)> option;
        std::function<QString()> text;
        std::function<void(const QString&)> setText;
    };

    /// Gives `widget` the option's name and help. The returned field still lacks `text` and `setText`.
    static Field fieldFor(const QString& label, Member member, QWidget& widget);
    /// Completes `field` for `edit`, and adds it. `row` is what goes into the form: `edit` itself, or a
    /// widget around it.
    void addLineEdit(Field field, QLineEdit* edit, QWidget* row, const QString& placeholder);

    /// Gives `section` an empty form layout. A form has one section that is always shown, and may have a
    /// folded one.
    static QFormLayout* startSection(QWidget& section);

    QFormLayout* form_ = nullptr;
    /// The position in `fields_` of the first field inside the fold.
    std::size_t firstFolded_ = 0;
    std::vector<Field> fields_;
};

} // namespace kernelscope
