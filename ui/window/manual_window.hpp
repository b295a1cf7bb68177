#pragma once

#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QTextBrowser>

namespace kernelscope {

/// Shows the manual, which is built into the program: a list of its pages, the chosen page, and a field to
/// search all of them.
class ManualWindow : public QDialog {
public:
    /// Opens the manual of `window`, or raises it, at the part that describes the window's page of that name.
    static void showFor(const QString& pageName, QWidget& window);

private:
    explicit ManualWindow(QWidget* parent);

    /// `path` is relative to the project's root, as "docs/files.md". `anchor` names a heading, or is empty.
    void showFile(const QString& path, const QString& anchor = {});
    void follow(const QUrl& link);
    void scrollToHeading(const QString& anchor);
    /// Selects the next match of the search field, on this page or a later one.
    void findNext();

    QListWidget* pages_ = new QListWidget;
    QTextBrowser* text_ = new QTextBrowser;
    QLineEdit* search_ = new QLineEdit;
    QString path_; ///< Of the file that is shown.
};

} // namespace kernelscope
