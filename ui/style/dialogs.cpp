#include "style/dialogs.hpp"

#include <QFileDialog>

namespace kernelscope {

QString askForSavePath(QWidget& window, const QString& title, const QString& name, const QString& filters) {
    QFileDialog dialog(&window, title, {}, filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.selectFile(name);
    dialog.setDefaultSuffix(QFileInfo(name).suffix());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    });
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : "";
}

} // namespace kernelscope
