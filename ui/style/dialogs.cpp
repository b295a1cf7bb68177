#include "style/dialogs.hpp"

#include <QAbstractButton>
#include <QFileDialog>
#include <QMessageBox>

namespace kernelscope {

QString askForSavePath(QWidget& window, const QString& title, const QString& name, const QString& filters) {
    QFileDialog dialog(&window, title, {}, filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.selectFile(name);
    dialog.setDefaultSuffix(QFileInfo(name).suffix());
    // The default suffix follows the chosen filter: "PNG image (*.png)" gives "png".
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    });
    if (dialog.exec() != QDialog::Accepted) {
        return "";
    }
    return dialog.selectedFiles().front();
}

bool askToRunPython(QWidget& window, const QString& path) {
    QMessageBox question(
        QMessageBox::Question, "KernelScope",
        "This job checks its output with a Python file:\n\n" + path +
            "\n\nPython can do anything that you can on this machine. Run it only if you trust the file.",
        QMessageBox::Yes | QMessageBox::Cancel, &window);
    question.setTextFormat(Qt::PlainText);
    question.button(QMessageBox::Yes)->setText("Run Python");
    question.setDefaultButton(QMessageBox::Cancel);
    return question.exec() == QMessageBox::Yes;
}

} // namespace kernelscope
