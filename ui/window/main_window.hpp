#pragma once

#include "editor/editor_panel.hpp"
#include "models/run_controller.hpp"
#include "panels/compare_panel.hpp"
#include "panels/plot_panel.hpp"
#include "panels/results_table.hpp"
#include "panels/setup_panel.hpp"
#include "panels/validation_panel.hpp"
#include "window/classroom.hpp"
#include "window/results_document.hpp"
#include "window/selection.hpp"
#include "workers/device_lister.hpp"

#include <QMainWindow>
#include <QProgressBar>

namespace kernelscope {

/// What the command line asks of the window.
struct Startup {
    RunOptions options;
    OutputOptions outputs; ///< For the first run.
    std::vector<std::string> files;
    bool runsAtOnce = false;
    bool isUnattended = false; ///< Nobody is there to answer a dialog.
    std::optional<Lesson> lesson;
    std::size_t step = 1; ///< The lesson's step, counted from 1.
};

/// Arranges the panels and connects them.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Throws InputError for a bad option.
    explicit MainWindow(Startup startup);
    ~MainWindow() override;

    /// True once the devices are listed and no background work is under way.
    [[nodiscard]] bool isIdle() const;
    [[nodiscard]] const ResultsModel& results() const { return results_; }
    [[nodiscard]] const Tally& lastRun() const { return runner_.tally(); }

    /// Throws InputError.
    void saveReport(const std::string& path);

signals:
    void becameIdle();
    void warned(const std::string& warning);
    void inputFailed(const std::string& message);
    void noDeviceMatched(const std::string& message);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// Increase this when panels are added or removed, so that an older saved layout is ignored.
    static constexpr int layoutVersion = 2;

    QDockWidget* addDock(const QString& title, QWidget* panel, Qt::DockWidgetArea area);
    void arrangePanels();
    void connectPanels();
    void connectSelection();
    void connectRunner();
    void connectClassroom();
    void openDropped(const QString& path);
    void addFileMenu();
    void addEditAndRunMenus();
    void addViewMenu();
    void addHelpMenu();
    void addButtons();

    void openStartupFiles();
    void devicesListed();
    void run();
    void runLadder();
    void tune();
    void survey();
    void savePlot();
    void askAndSaveReport();
    /// Runs `action`, and shows any InputError that it throws.
    void guarded(const std::function<void()>& action);
    // The kernel in the editor.
    void addEditorDocks(QDockWidget* setup, QDockWidget* results);
    void addKernelMenu();
    void connectEditor();
    void kernelReplaced();
    void editCopy(const std::string& caseAndVariant);
    void editSourceOf(const Result& row);
    void openKernel(const QString& path);
    void runKernel();
    void reviewKernel();
    void showKernelRun();
    void showCheck(const CheckReport& report);

    void showStatus(const QString& status);
    void showWarning(const std::string& warning);
    void showError(const Diagnostic& error);
    void updateActions();

    Startup startup_;
    ResultsModel results_;
    RunController runner_{results_};
    ResultsDocument document_{results_, *this};
    KernelDocument kernel_;
    std::optional<std::size_t> kernelRunStart_; ///< The first row of the editor's current run.
    bool runsKernelAgain_ = false;
    bool mayClose_ = false; ///< The user has answered every question about unsaved work.
    std::optional<Diagnostic> kernelObstacle_;
    Selection selection_{results_, *this};
    QByteArray defaultLayout_;

    SetupPanel* setup_ = new SetupPanel(kernel_);
    EditorPanel* editor_ = new EditorPanel(kernel_);
    QPlainTextEdit* log_ = new QPlainTextEdit;
    PlotPanel* plots_ = new PlotPanel(results_);
    ValidationPanel* validation_ = new ValidationPanel(results_);
    ResultsTable* table_ = new ResultsTable(results_);
    ComparePanel* compare_ = new ComparePanel(results_);
    std::unique_ptr<Classroom> classroom_;
    QLabel* status_;
    QProgressBar* progress_ = new QProgressBar;

    struct {
        QAction* run;
        QAction* runLadder;
        QAction* runKernel;
        QAction* check;
        QMenu* editCopy;
        QAction* tune;
        QAction* survey;
        QAction* cancel;
        QAction* open;
        QAction* exportCsv;
        QAction* exportJson;
        QAction* report;
        QAction* savePlot;
        QAction* clear;
        QAction* copyCommand;
    } actions_{};
};

} // namespace kernelscope
