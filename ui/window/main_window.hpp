#pragma once

#include "application/application_page.hpp"
#include "benchmark/benchmark_page.hpp"
#include "kernel/kernel_page.hpp"
#include "lessons/lessons_page.hpp"
#include "window/appearance.hpp"
#include "window/results_document.hpp"

#include <QProgressBar>

namespace kernelscope {

/// What the command line asks of the window.
struct Startup {
    RunOptions options;
    OutputOptions outputs; ///< The files that the first run writes.
    std::vector<std::string> files;
    /// Starts the run without a press of Run. With a lesson, it shows the step's conclusion instead.
    bool runsAtOnce = false;
    bool isUnattended = false; ///< Nobody is there to answer a dialog.
    std::optional<Lesson> lesson;
    std::size_t step = 1; ///< The lesson's step, counted from 1.
    bool isRecordingsOnly = false;
    std::string lessonPagePath; ///< Where to export the lesson to, if at all.
    std::string page;           ///< If empty, the other options choose the page.
};

/// Holds the pages, opens files on the page that suits them, and carries out the commands that no page
/// offers.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Throws InputError for a bad option.
    explicit MainWindow(Startup startup);
    ~MainWindow() override;

    /// True once the devices are listed and no background work is under way.
    [[nodiscard]] bool isIdle() const;
    [[nodiscard]] Workspace& workspace() { return workspace_; }
    [[nodiscard]] const ResultsModel& results() const { return workspace_.results; }
    [[nodiscard]] const Tally& lastRun() const { return workspace_.lastRun; }
    [[nodiscard]] Page& currentPage() const { return pages_->current(); }
    /// Saves the Kernel page's results as a web page if they are on show, and otherwise the Benchmark page's.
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
    [[nodiscard]] Page* pageToStartOn() const;
    void addPages();
    void addStatusBar();
    /// Connects the pages' requests and status messages, which come through the workspace, to the window.
    void connectPages();
    void offerCommands();
    /// Exports what the Kernel page shows if that is the current page, and otherwise the Benchmark page.
    void askAndExport(bool prefersJson);
    void askAndSaveReport();
    void check();
    [[nodiscard]] bool canCheck() const;
    /// Finishes the start-up once the devices are known. It ticks those that the command line selects, and
    /// starts the run or the lesson that it asks for.
    void finishStartup();
    /// Updates the status bar and the commands, and emits becameIdle() soon after if no work is left.
    void showStatus(const QString& status, int done = 0, int total = 0);
    /// Emits inputFailed(), and also shows a dialog unless the window is unattended.
    void showError(const Diagnostic& error);

    // In menus.cpp.
    void addMenus();
    void addLessonsMenu();

    // In opening_files.cpp.
    void openStartupFiles();
    void openFile(const QString& path);
    /// Puts a dispatch file, or a file of input data, into a page's setup.
    void openDispatchOrData(const QString& path);
    void askForKernel();
    /// The options that hold for any kernel, and so carry over to one that is opened. They come from the
    /// Kernel page's setup if a kernel is open, and otherwise from the Benchmark page's.
    [[nodiscard]] RunOptions timingOptions() const;

    Startup startup_;
    Workspace workspace_;
    /// Opens and exports the results. The Kernel page has a document of its own, for the open kernel.
    ResultsDocument document_{workspace_.results, *this};
    PageStack* pages_ = new PageStack(workspace_);
    BenchmarkPage* benchmark_ = nullptr;
    KernelPage* kernel_ = nullptr;
    ApplicationPage* application_ = nullptr;
    LessonsPage* lessons_ = nullptr;
    std::unique_ptr<Appearance> appearance_;
    QLabel* status_ = plainLabel("status");
    QProgressBar* progress_ = new QProgressBar;
    bool startsWithKernel_ = false; ///< One of `startup_.files` opens in the editor.
    bool isStarted_ = false;        ///< The devices are listed, and what the command line asks for has begun.
    bool mayClose_ = false;         ///< The user has answered every question about unsaved work.
};

} // namespace kernelscope
