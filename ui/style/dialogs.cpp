#include "style/dialogs.hpp"

#include <QAbstractButton>
#include <QFileDialog>
#include <QMessageBox>

namespace kernelscope {

QString askForSavePath(QWidget& window, const QString& title, const QString& name, const QString& filters) {
    std::vector<SaveChoice> choices;
    for (const QString& filter : filters.split(";;")) {
        choices.push_back({filter, name});
    }
    return askWhatToSave(window, title, choices).first;
}

std::pair<QString, std::size_t> askWhatToSave(QWidget& window, const QString& title,
                                              const std::vector<SaveChoice>& choices) {
    QStringList filters;
    for (const SaveChoice& choice : choices) {
        filters.append(choice.filter);
    }
    QFileDialog dialog(&window, title);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    dialog.selectFile(choices.front().name);
    dialog.setDefaultSuffix(QFileInfo(choices.front().name).suffix());
    const auto chosen = [&] {
        return static_cast<std::size_t>(std::max<qsizetype>(filters.indexOf(dialog.selectedNameFilter()), 0));
    };
    QString suggested = choices.front().name;
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
        // The default suffix follows the chosen filter: "PNG image (*.png)" gives "png".
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
        // The suggested name follows it too, unless the user has typed another.
        const QString typed = QFileInfo(dialog.selectedFiles().value(0)).completeBaseName();
        if (choices[chosen()].name != suggested && typed == QFileInfo(suggested).completeBaseName()) {
            suggested = choices[chosen()].name;
            dialog.selectFile(suggested);
        }
    });
    if (dialog.exec() != QDialog::Accepted) {
        return {};
    }
    return {dialog.selectedFiles().front(), chosen()};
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
