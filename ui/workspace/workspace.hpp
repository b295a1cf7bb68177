#pragma once

#include "models/device_model.hpp"
#include "models/recent_files.hpp"
#include "models/results_model.hpp"
#include "report/report.hpp"
#include "runs/run_options.hpp"
#include "runs/run_outputs.hpp"
#include "workspace/commands.hpp"

#include <set>

namespace kernelscope {

class Page;

/// What the pages share. They do not know each other, and speak to the window through these signals.
class Workspace : public QObject {
    Q_OBJECT

public:
    ResultsModel results;
    DeviceModel devices;
    Commands commands;
    RecentFiles recentFiles;
    std::vector<Page*> pages;
    OutputOptions firstOutputs;          ///< The command line's output files. Only the first run writes them.
    bool isUnattended = false;           ///< Nobody is there to answer a dialog.
    std::set<std::string> allowedPython; ///< The files that the user has allowed exercises to run.
    Tally lastRun;                       ///< How the jobs of the latest run ended.

    /// Whether any page is using a device. Only one page may do so at a time, or their timings would disturb
    /// each other.
    [[nodiscard]] bool isMeasuring() const;
    void cancelAllPages() const;

signals:
    /// Work has started, moved on or ended. `total` is 0 if there is no count of jobs.
    void statusChanged(const QString& status, int done = 0, int total = 0);
    /// New rows have been measured, and should go into the journal.
    void measured(const kernelscope::ResultsFile& entry);
    void warned(const std::string& warning);
    /// A page has shown this error in its result panel.
    void runFailed(const kernelscope::Diagnostic& error);

    // A page asks the window to open something, on whichever page suits it.
    void fileWanted(const QString& path);
    /// Asks for an editable copy of a built-in variant, such as "reduce:sequential".
    void copyWanted(const std::string& caseAndVariant);
    /// Asks for the source that gave this result.
    void sourceWanted(const kernelscope::Result& row);
    /// Asks for an exercise, with the file `answer` in the editor. Without one, it is the user's own answer.
    void exerciseWanted(const std::string& nameOrPath, const QString& answer = {});
    /// Asks for a folder of answers to be chosen and graded. `nameOrPath` may be empty.
    void classWanted(const std::string& nameOrPath);

    /// Asks for the program that a job was captured from to be run with and without that job. `job` names its
    /// file, and any parameters and group.
    void programWanted(const kernelscope::RunOptions& job);
    /// Tells how that is going, and in the end what it has shown.
    void programReported(const kernelscope::Report& report);
};

} // namespace kernelscope
