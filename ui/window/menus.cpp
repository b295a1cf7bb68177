// MainWindow's menus and buttons.

#include "panels/tunings_dialog.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "window/commands.hpp"
#include "window/main_window.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace kernelscope {
namespace {

constexpr auto guide =
    R"(<p><b>Curves.</b> Each point is one job: a kernel, timed many times at one input size.
Small inputs cannot fill the device, so the curves rise with the size. The band around a curve is the 95%
interval of the median.</p>
<p><b>Copy ceiling.</b> These kernels do little arithmetic, so memory sets their speed. One that reaches the
rate of a plain copy has little left to gain. One that only reads can pass it.</p>
<p><b>Ladder.</b> The variants of a case, from the first idea to the tuned kernel. Each changes one thing, and
× is its gain over the step before. The steps are made for GPUs; the last one is for CPUs.</p>
<p><b>Sweep and Tune.</b> A list or a range in the dispatch draws a curve or a heat map. Tune searches for you.
Click any point, and Explain shows where its time goes.</p>
<p><b>Validation.</b> Every output is compared with the CPU's, before and after timing. A job that fails is
marked ✕ and is never given a speed.</p>
<p><b>Dispatch.</b> A <i>grid</i> of work-items is split into <i>groups</i>, which share local memory. A group
runs in <i>waves</i>, and each work-item takes <i>items</i> elements in a step.</p>
<p><b>Mouse.</b> Hover for values, scroll to zoom, drag to move, double-click to reset.</p>)";

void addThemeMenu(QMenu& parent) {
    QMenu& menu = *parent.addMenu("&Theme");
    auto* group = new QActionGroup(&menu);
    const QString saved = QSettings().value("v1/theme", "system").toString();
    for (const auto& [text, theme] :
         {std::pair("&System", Theme::System), {"&Light", Theme::Light}, {"&Dark", Theme::Dark}}) {
        const QString name = QString(text).mid(1).toLower();
        QAction* action = addCommand(menu, name, text, {}, [name, chosen = theme] {
            QSettings().setValue("v1/theme", name);
            applyTheme(chosen);
        });
        group->addAction(action)->setCheckable(true);
        if (name == saved) {
            action->setChecked(true);
            applyTheme(theme);
        }
    }
}

} // namespace

void MainWindow::addFileMenu() {
    QMenu& menu = *menuBar()->addMenu("&File");
    actions_.open =
        addCommand(menu, "open", "&Open results…", QKeySequence::Open, [this] { document_.askAndOpen(); });
    actions_.exportCsv = addCommand(menu, "export", "&Export CSV…", QKeySequence::Save,
                                    [this] { document_.askAndExport("results.csv"); });
    actions_.exportJson = addCommand(menu, "exportJson", "Export &JSON, with samples…", {},
                                     [this] { document_.askAndExport("results.json"); });
    actions_.report = addCommand(menu, "report", "Export &report…", {},
                                 [this] { guarded([this] { askAndSaveReport(); }); });
    actions_.savePlot = addCommand(menu, "savePlot", "Save &plot…", QKeySequence("Ctrl+Shift+S"),
                                   [this] { guarded([this] { savePlot(); }); });
    actions_.clear =
        addCommand(menu, "clear", "&Clear results", QKeySequence("Ctrl+L"), [this] { document_.clear(); });
    menu.addSeparator();
    addCommand(menu, "quit", "&Quit", QKeySequence("Ctrl+Q"), [this] { close(); });
}

void MainWindow::addEditAndRunMenus() {
    QMenu& edit = *menuBar()->addMenu("&Edit");
    QAction* copyRows =
        addCommand(edit, "copyRows", "&Copy rows", QKeySequence::Copy, [this] { table_->copy(); });
    table_->addAction(copyRows);
    table_->addActions(selection_.actions());
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    actions_.copyCommand =
        addCommand(edit, "copyCommand", "Copy as command &line", QKeySequence("Ctrl+Shift+C"), [this] {
            const QString command = qt(toCommandLine(setup_->options()));
            QApplication::clipboard()->setText(command);
            showStatus("Copied: " + command);
        });
    addCommand(edit, "find", "&Filter rows", QKeySequence::Find, [this] { table_->focusFilter(); });

    QMenu& menu = *menuBar()->addMenu("&Run");
    actions_.run = addCommand(menu, "run", "&Run", QKeySequence("F5"), [this] { run(); });
    actions_.run->setShortcuts({QKeySequence("F5"), QKeySequence("Ctrl+R")});
    actions_.run->setIcon(runIcon());
    actions_.runLadder =
        addCommand(menu, "runLadder", "Run &ladder", QKeySequence("F6"), [this] { runLadder(); });
    actions_.runLadder->setToolTip("Run every variant of the ticked cases (F6)");
    actions_.tune = addCommand(menu, "tune", "&Tune", QKeySequence("F7"), [this] { tune(); });
    actions_.tune->setToolTip("Search for the fastest variant and dispatch of the ticked cases (F7)");
    actions_.survey = addCommand(menu, "survey", "&Measure device", QKeySequence("F8"), [this] { survey(); });
    actions_.cancel =
        addCommand(menu, "cancel", "&Cancel", QKeySequence::Cancel, [this] { runner_.cancel(); });
    actions_.cancel->setIcon(cancelIcon());
    menu.addSeparator();
    addCommand(menu, "addMachine", "&Add machine…", {}, [this] { setup_->devices().askForMachine({}); });
    addCommand(menu, "keptTunings", "&Kept tunings…", {}, [this] { (new TuningsDialog(this))->open(); });

    menuBar()->addMenu("Re&sult")->addActions(selection_.actions());
}

void MainWindow::addViewMenu() {
    QMenu& menu = *menuBar()->addMenu("&View");
    for (const QDockWidget* dock : findChildren<QDockWidget*>()) {
        menu.addAction(dock->toggleViewAction());
    }
    addCommand(menu, "resetLayout", "Reset &layout", {},
               [this] { restoreState(defaultLayout_, layoutVersion); });
    menu.addSeparator();
    addCommand(menu, "resetZoom", "Reset &zoom", QKeySequence("Ctrl+0"), [this] {
        for (PlotView* plot : plots_->findChildren<PlotView*>()) {
            plot->resetZoom();
        }
    });
    addThemeMenu(menu);
}

void MainWindow::addHelpMenu() {
    QMenu& menu = *menuBar()->addMenu("&Help");
    addCommand(menu, "guide", "&Reading the results", QKeySequence::HelpContents,
               [this] { QMessageBox::about(this, "Reading the results", guide); });
    addCommand(menu, "about", "&About KernelScope", {}, [this] {
        QMessageBox::about(this, "About KernelScope",
                           "<b>KernelScope " KERNELSCOPE_VERSION
                           "</b><p>Times OpenCL kernels, and validates them "
                           "against the CPU.</p><p>Built with Qt, QCustomPlot and QScintilla.</p>");
    });
}

void MainWindow::addButtons() {
    QToolBar& bar = *addToolBar("Toolbar");
    bar.setObjectName("toolbar");
    bar.setMovable(false);
    bar.toggleViewAction()->setVisible(false);
    bar.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar.setIconSize({16, 16});
    bar.addActions({actions_.run, actions_.runLadder, actions_.tune, actions_.check, actions_.cancel});
    bar.addSeparator();
    for (const QMenu* menu : {actions_.editCopy, &classroom_->menu()}) {
        bar.addAction(menu->menuAction());
        qobject_cast<QToolButton*>(bar.widgetForAction(menu->menuAction()))
            ->setPopupMode(QToolButton::InstantPopup);
    }
    bar.addSeparator();
    bar.addActions({actions_.open, actions_.exportCsv, actions_.savePlot, actions_.clear});
    bar.addSeparator();
    bar.addAction(actions_.copyCommand);
}

} // namespace kernelscope
