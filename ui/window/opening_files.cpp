// How MainWindow recognises and opens a file that is given on the command line or dropped on it.

#include "base/language.hpp"
#include "formats/files.hpp"
#include "formats/results_json.hpp"
#include "recording/recording_reader.hpp"
#include "style/plain_text.hpp"
#include "window/main_window.hpp"

#include <QDropEvent>
#include <QFileDialog>
#include <QImageReader>
#include <QMimeData>
#include <QTextStream>

namespace kernelscope {
namespace {

bool isDispatchFile(const std::string& path) {
    QFile file(qt(path));
    openForReading(file, std::numeric_limits<std::uint64_t>::max());
    const QString opening = QTextStream(&file).read(4 * KiB);
    return opening.contains("grid_size", Qt::CaseInsensitive) || path.ends_with(".dispatch");
}

void takeDispatchOrData(const std::string& path, RunOptions& options) {
    std::string& option = isDispatchFile(path) ? options.dispatchFile : options.input;
    if (!option.empty()) {
        throw InputError("{} and {} are files of the same kind, and a run takes one", option, path);
    }
    option = path;
}

// A damaged recording gets the reader's message, and is not taken for input data.
bool isRecording(const std::string& path) {
    return lowerCase(path).ends_with(".ksr") || isRecordingFile(path);
}

} // namespace

void MainWindow::openStartupFiles() {
    RunOptions& options = startup_.options;
    const bool hasSetup = options != options.onlyDevices() || !startup_.files.empty() || startup_.runsAtOnce;
    std::optional<QString> kernel;
    bool hasRecording = false;
    for (const std::string& path : startup_.files) {
        if (KernelDocument::opens(qt(path))) {
            if (std::exchange(kernel, qt(path))) {
                throw InputError("the editor holds one kernel; give one job file or one source");
            }
        } else if (isRecording(path)) {
            application_->open(qt(path));
            hasRecording = true;
        } else if (isResultsFile(path)) {
            document_.open(qt(path));
        } else {
            takeDispatchOrData(path, options);
        }
    }
    startsWithKernel_ = kernel.has_value();
    if (kernel) {
        kernel_->open(*kernel, options);
        pages_->showPage(kernel_);
    } else {
        benchmark_->setup().load(options);
        pages_->showPage(startup_.lesson ? static_cast<Page*>(lessons_)
                         : hasRecording  ? application_
                         : hasSetup      ? benchmark_
                                         : &currentPage());
    }
}

// These hold for any kernel, so they carry over to one that is opened.
RunOptions MainWindow::timingOptions() const {
    const RunOptions fields =
        (kernel_->document().isOpen() ? kernel_->setup() : benchmark_->setup()).fields();
    return {.seed = fields.seed,
            .comment = fields.comment,
            .cache = fields.cache,
            .samples = fields.samples,
            .duration = fields.duration,
            .copyBack = fields.copyBack,
            .timeout = fields.timeout};
}

void MainWindow::askForKernel() {
    const std::string filter =
        fmt::format("Kernels and jobs ({} *.toml *.json);;All files (*)", fmt::join(sourcePatterns(), " "));
    const QString path = QFileDialog::getOpenFileName(this, "Open a kernel or a job", {}, qt(filter));
    if (!KernelDocument::opens(path) && isResultsJson(path.toStdString())) {
        openFile(path);
    } else if (!path.isEmpty()) {
        kernel_->open(path, timingOptions());
        pages_->showPage(kernel_);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile));
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls()) {
        emit workspace_.fileWanted(url.toLocalFile());
    }
}

void MainWindow::openFile(const QString& path) {
    if (const QByteArray format = QImageReader::imageFormat(path); format == "png" || format == "jpeg") {
        pages_->showPage(lessons_);
        return lessons_->usePicture(path);
    }
    if (KernelDocument::opens(path)) {
        kernel_->open(path, timingOptions());
        return pages_->showPage(kernel_);
    }
    if (isRecording(path.toStdString())) {
        application_->open(path);
        return pages_->showPage(application_);
    }
    if (isResultsFile(path.toStdString())) {
        document_.open(path);
        return pages_->showPage(benchmark_);
    }
    // A dispatch or data goes to the copy of a variant that is on show, or else to the built-in cases.
    const bool isForCopy = &currentPage() == kernel_ && !kernel_->document().variant().empty();
    const SetupPanel& setup = isForCopy ? kernel_->setup() : benchmark_->setup();
    isDispatchFile(path.toStdString()) ? setup.dispatch().open(path) : setup.workload().setInput(path);
    isForCopy ? kernel_->editor().showSetup() : pages_->showPage(benchmark_);
}

} // namespace kernelscope
