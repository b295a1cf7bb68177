#pragma once

#include "editor/code_editor.hpp"
#include "exercises/authoring.hpp"
#include "style/text_label.hpp"

#include <QDialog>
#include <QPlainTextEdit>

namespace kernelscope {

/// Asks for all that turns a kernel and its job into an exercise, and writes its files.
class ExerciseDialog : public QDialog {
    Q_OBJECT

public:
    /// `draft` has the job and the source. Throws InputError.
    ExerciseDialog(ExerciseDraft draft, QWidget* parent);

signals:
    void written(const QString& path);

private:
    void write();

    ExerciseDraft draft_;
    QLineEdit* title_ = new QLineEdit;
    QPlainTextEdit* task_ = new QPlainTextEdit;
    QPlainTextEdit* hints_ = new QPlainTextEdit;
    QLineEdit* sizes_ = new QLineEdit;
    CodeEditor* starter_ = new CodeEditor(CodeEditor::Syntax::Kernel);
    TextLabel* error_ = new TextLabel("exerciseError", TextStyle::Body, Tone::Bad);
};

} // namespace kernelscope
