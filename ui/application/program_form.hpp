#pragma once

#include <QLineEdit>

#include <functional>

namespace kernelscope {

/// The fields that say which program to record. They are stored in the settings.
class ProgramForm : public QWidget {
    Q_OBJECT

public:
    ProgramForm();

    [[nodiscard]] bool hasProgram() const { return !program_->text().trimmed().isEmpty(); }
    /// The program and its arguments, which are split as a shell would. Throws InputError.
    [[nodiscard]] std::vector<std::string> command() const;
    /// Throws InputError if there is no such folder.
    [[nodiscard]] QString folder() const;
    /// Fills in the fields. `command` is the program, followed by its arguments.
    void load(const std::vector<std::string>& command, const QString& folder);
    /// Stores the fields, so that the next window opens with them.
    void remember() const;

signals:
    void changed();
    /// The user has pressed Enter in a field.
    void entered();

private:
    QLineEdit* makeField(const QString& name, const QString& placeholder);
    QWidget* makeBrowseButton(QLineEdit* field, const std::function<QString()>& askForPath);

    QLineEdit* program_;
    QLineEdit* arguments_;
    QLineEdit* folder_;
};

} // namespace kernelscope
