#pragma once

#include "style/widget_style.hpp"
#include "support/support.hpp"
#include "window/main_window.hpp"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QToolButton>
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
        // Typing would do this, but only in a window that has the focus.
        dialog->findChild<QListView*>("listView")->clearSelection();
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
        applyStyle();
    }

    Folder folder;
    std::unique_ptr<MainWindow> window;

    void open(Startup startup = {}) {
        window.reset();
        window = std::make_unique<MainWindow>(std::move(startup));
        window->show();
        waitUntilIdle();
    }

    void openBenchmark() { open({.page = "benchmark"}); }

    /// Leaves the next test a first start.
    void forgetEverything() {
        window.reset();
        QSettings().clear();
        QDir(QString::fromStdString(folder.path("data"))).removeRecursively();
    }

    void waitUntilIdle() {
        QTRY_VERIFY_WITH_TIMEOUT(window->isIdle(), patienceMs);
        QCoreApplication::processEvents(); // Qt shows new widgets a moment later.
    }

    /// Pages share names, so the current one is searched first.
    template <typename Widget>
    Widget& find(const char* name) {
        auto* found = window->currentPage().findChild<Widget*>(name);
        found = found != nullptr ? found : window->findChild<Widget*>(name);
        found = found != nullptr ? found : window->workspace().commands.findChild<Widget*>(name);
        if (found == nullptr) {
            qFatal("the window has no %s", name);
        }
        return *found;
    }

    /// Null unless the action has a button in view.
    QToolButton* buttonOf(const char* action) {
        for (QToolButton* button : window->findChildren<QToolButton*>()) {
            if (button->isVisible() && button->defaultAction() != nullptr &&
                button->defaultAction()->objectName() == action) {
                return button;
            }
        }
        return nullptr;
    }

    void press(const char* action) {
        QToolButton* button = buttonOf(action);
        QVERIFY2(button != nullptr && button->isEnabled(), action);
        QTest::mouseClick(button, Qt::LeftButton);
    }

    void pressAndWait(const char* action) {
        press(action);
        waitUntilIdle();
    }

    /// Picks an entry of a menu.
    void choose(const char* action) {
        QVERIFY2(find<QAction>(action).isEnabled(), action);
        find<QAction>(action).trigger();
    }

    /// Goes to whatever has the focus.
    void key(Qt::Key code, Qt::KeyboardModifiers modifiers = {}) {
        window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window.get()));
        QTest::keyClick(window->windowHandle(), code, modifiers);
        waitUntilIdle();
    }

    void type(const char* field, const QString& text) {
        find<QLineEdit>(field).clear();
        QTest::keyClicks(&find<QLineEdit>(field), text);
    }

    void clickTab(const char* tabs, const QString& title) {
        auto* bar = qobject_cast<QTabBar*>(&find<QWidget>(tabs));
        bar = bar != nullptr ? bar : find<QTabWidget>(tabs).tabBar();
        for (int index = 0; index < bar->count(); ++index) {
            if (bar->tabText(index) == title && bar->isTabVisible(index)) {
                bar->setCurrentIndex(index);
                return;
            }
        }
        QFAIL(qPrintable("there is no tab " + title));
    }

    std::set<std::size_t> rowsDrawnOn(const QString& tab) {
        clickTab("plotTabs", tab);
        std::set<std::size_t> drawn;
        for (const PlotView::Marker& marker : find<PlotView>(qPrintable(tab.toLower())).markers()) {
            drawn.insert(marker.row);
        }
        return drawn;
    }

    void drop(const std::string& path) {
        QMimeData files;
        files.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
        QDragEnterEvent enter(QPoint{9, 9}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QDropEvent release({9, 9}, Qt::CopyAction, &files, Qt::LeftButton, {});
        QApplication::sendEvent(window.get(), &enter);
        QApplication::sendEvent(window.get(), &release);
        waitUntilIdle();
    }

    std::string label(const char* name) { return find<QLabel>(name).text().toStdString(); }
    std::string details() { return find<QTextBrowser>("details").toPlainText().toStdString(); }
    QString page() { return window->currentPage().objectName(); }
    const std::deque<Result>& rows() { return window->results().rows(); }

    QStringList figures() {
        QStringList values;
        for (const QLabel* figure : window->currentPage().findChildren<QLabel*>("reportFigure")) {
            values += figure->isHidden() ? QStringList() : QStringList(figure->text());
        }
        return values;
    }
};

} // namespace kernelscope::test
