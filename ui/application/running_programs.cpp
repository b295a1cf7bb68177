// The part of ApplicationPage that runs a user's program: to record it, to capture one of its launches, to
// tune it, or to try an edit in it. kernelscope-cli does the work, in a process of its own.

#include "application/application_page.hpp"
#include "jobs/file/job_loader.hpp"
#include "model/route.hpp"
#include "recording/typical_launch.hpp"
#include "style/dialogs.hpp"
#include "style/words.hpp"
#include "workflows/record_workflow.hpp"

#include <QFileDialog>
#include <QMessageBox>

namespace kernelscope {

void ApplicationPage::requireProgramInForm() {
    if (!form_->hasProgram()) {
        form_->setFocus();
        throw InputError("Enter the program, or choose it with the button beside the field.");
    }
    form_->remember();
    allowedCommands_.emplace(form_->command(), form_->folder());
}

bool ApplicationPage::mayRun(const std::vector<std::string>& command, const QString& folder,
                             const char* purpose) {
    if (!allowedCommands_.contains({command, folder})) {
        QMessageBox question(QMessageBox::Question, "KernelScope",
                             qt(fmt::format("{}, in {}:\n\n{}\n\nRun it?", purpose, folder.toStdString(),
                                            shellWords(command))),
                             QMessageBox::Yes | QMessageBox::Cancel, window());
        question.setTextFormat(Qt::PlainText);
        if (question.exec() != QMessageBox::Yes) {
            return false;
        }
    }
    if (!QFileInfo(folder).isDir()) {
        throw InputError("the program ran in {}, which is not on this machine", folder.toStdString());
    }
    allowedCommands_.emplace(command, folder);
    return true;
}

void ApplicationPage::showTaskRunning(Task task, const QString& status, const std::string& explanation) {
    task_ = task;
    output_->clear();
    const Report report = Report::saying(Tone::Neutral, status.toStdString(), explanation);
    if (task == Task::Edit) {
        emit workspace().programReported(report);
    } else {
        tabs_->setCurrentWidget(output_);
        reportView_->showReport(report);
    }
    emit workspace().statusChanged(status);
}

void ApplicationPage::record() {
    requireProgramInForm();
    const std::vector<std::string> command = form_->command();
    const QString folder = form_->folder();
    // Each recording gets a name of its own, so that it can be compared with the one before.
    recordedPath_ = qt(unusedRecordingPath(folder.toStdString(), command.front()));
    path_.clear();
    showRecording(std::make_shared<OpenedRecording>()); // An empty recording clears the views.
    runner_.start({"record", "--output", recordedPath_}, command, folder);
    showTaskRunning(Task::Record, "Recording…",
                    "This goes on until the program ends, or until you press Stop.");
}

void ApplicationPage::capture() {
    const auto shown = timeline_->scene().opened;
    const Recording& recording = shown->recording;
    const Activity& launch = recording.activities.at(timeline_->scene().selected.value_or(0));
    if (!mayRun(recording.command, qt(recording.folder), "Capturing runs the recorded command again")) {
        return;
    }
    const QString folder = QFileDialog::getExistingDirectory(this, "Choose a folder for the job and its data",
                                                             qt(recording.folder));
    if (folder.isEmpty()) {
        return;
    }
    const std::string which =
        fmt::format("{}:{}", recording.kernelOf(launch).name, numberOfLaunch(recording, launch));
    runner_.start({"capture", "--into", folder, qt(which)}, recording.command, qt(recording.folder));
    showTaskRunning(Task::Capture, "Capturing…",
                    "This goes on until the program ends, or until you press Stop.");
}

void ApplicationPage::tune() {
    requireProgramInForm();
    const QString folder = form_->folder();
    const QString path =
        askForSavePath(*this, "Tuning runs the program many times. Save the groups that it finds as",
                       folder + "/overrides.toml", "Overrides files (*.toml)");
    if (path.isEmpty()) {
        return;
    }
    if (!hasRecording()) {
        showRecording(std::make_shared<OpenedRecording>());
    }
    runner_.start({"tune", "--overrides", path}, form_->command(), folder);
    showTaskRunning(Task::Tune, "Tuning…",
                    "This tries other groups for the busiest kernels, and runs the program up to 37 times.");
}

void ApplicationPage::runWithJob(const RunOptions& job) {
    workspace().commands.guarded([&] {
        const JobOrigin origin = readJobFile({job.jobFile}, {}).origin.value_or(JobOrigin());
        if (origin.command.empty()) {
            throw InputError("the job's table [captured] names no command");
        }
        const std::vector<std::string> command = splitWords(origin.command);
        if (!mayRun(command, qt(origin.folder), "This runs the job's program several times")) {
            return;
        }
        QStringList arguments{"apply", "--compare", QFileInfo(qt(job.jobFile)).absoluteFilePath()};
        for (const std::string& assignment : job.assignments) {
            arguments << "--set" << qt(assignment);
        }
        for (const auto& [flag, value] :
             {std::pair("--group", job.groups), {"--tolerance", job.tolerance}, {"--timeout", job.timeout}}) {
            if (!value.empty()) {
                arguments << flag << qt(value);
            }
        }
        runner_.start(arguments, command, qt(origin.folder));
        showTaskRunning(Task::Edit, "Running the program…",
                        "The edit is validated first. The program then runs with and without it, in turns, "
                        "up to 35 times.");
    });
}

void ApplicationPage::programEnded(const ChildOutcome& outcome) {
    // A recording is worth showing however its program has ended.
    if (task_ == Task::Record && QFile::exists(recordedPath_)) {
        open(recordedPath_);
        return;
    }
    Report report = outcome.report;
    if (report.headline.empty()) {
        report = Report::saying(Tone::Caution, "Stopped");
    }
    if (task_ == Task::Edit) {
        emit workspace().programReported(report);
    } else {
        capturedJob_ = qt(outcome.jobPath);
        QList<QAction*> steps;
        if (!capturedJob_.isEmpty()) {
            steps << openJob_;
            tabs_->setCurrentWidget(kernels_);
        }
        if (hasRecording()) {
            steps << showFindings_;
        }
        reportView_->showReport(report, steps);
    }
    emit workspace().statusChanged(qt(report.headline));
}

} // namespace kernelscope
