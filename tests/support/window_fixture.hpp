#pragma once

#include "support/support.hpp"
#include "window/main_window.hpp"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QToolBar>
#include <QTreeWidget>

namespace kernelscope::test {

inline void click(QAbstractItemView& view, const QModelIndex& index) {
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(index).center());
}

inline void clickCheckBox(QAbstractItemView& view, const QModelIndex& index) {
    const QRect cell = view.visualRect(index);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, {cell.left() + 9, cell.center().y()});
}

/// Answers the dialog that the next click opens.
inline void answerFileDialog(const std::string& path) {
    QTimer::singleShot(0, [path] {
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        QVERIFY(dialog != nullptr);
        auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
        name->setText(QString::fromStdString(path));
        QTest::keyClick(name, Qt::Key_Return);
    });
}

inline void answerQuestion(QMessageBox::StandardButton button) {
    QTimer::singleShot(0, [button] {
        auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
        QVERIFY(box != nullptr);
        QTest::mouseClick(box->button(button), Qt::LeftButton);
    });
}

/// Drives the window by clicks and keys.
class WindowFixture : public QObject {
protected:
    WindowFixture() {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QApplication::setOrganizationName("KernelScopeTest");
        folder.becomeHome();
        useSmallDevices();
    }

    Folder folder;
    std::unique_ptr<MainWindow> window;

    void open(Startup startup = {}) {
        window.reset();
        window = std::make_unique<MainWindow>(std::move(startup));
        window->show();
        waitUntilIdle();
    }

    void waitUntilIdle() { QTRY_VERIFY_WITH_TIMEOUT(window->isIdle(), patienceMs); }

    template <typename Widget>
    Widget& find(const char* name) {
        auto* found = window->findChild<Widget*>(name);
        if (found == nullptr) {
            qFatal("the window has no %s", name);
        }
        return *found;
    }

    void press(const char* action) {
        QTest::mouseClick(find<QToolBar>("toolbar").widgetForAction(&find<QAction>(action)), Qt::LeftButton);
    }

    void type(const char* field, const QString& text) {
        find<QLineEdit>(field).clear();
        QTest::keyClicks(&find<QLineEdit>(field), text);
    }

    void clickTab(const char* tabs, int index) {
        auto* bar = qobject_cast<QTabBar*>(&find<QWidget>(tabs));
        bar = bar != nullptr ? bar : find<QTabWidget>(tabs).tabBar();
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
    }

    void drop(const std::string& path) {
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
        QDragEnterEvent enter({9, 9}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QDropEvent release({9, 9}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QApplication::sendEvent(window.get(), &enter);
        QApplication::sendEvent(window.get(), &release);
        waitUntilIdle();
    }

    std::string label(const char* name) { return find<QLabel>(name).text().toStdString(); }
    std::string details() { return find<QPlainTextEdit>("details").toPlainText().toStdString(); }
};

} // namespace kernelscope::test
