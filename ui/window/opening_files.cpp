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

/// A dispatch file is a short text that gives a launch's grid, group and wave sizes. This judges by the start
/// of the file's text, or by its name. Throws InputError if the file cannot be read.
bool isDispatchFile(const std::string& path) {
    QFile file(qt(path));
    // There is no limit on the size, since only the start is read.
    openForReading(file, std::numeric_limits<std::uint64_t>::max());
    const QString opening = QTextStream(&file).read(4 * KiB);
    return opening.contains("grid_size", Qt::CaseInsensitive) || path.ends_with(".dispatch");
}

/// Stores the path in the option for a dispatch file, or in the option for input data, whichever it is.
void takeDispatchOrData(const std::string& path, RunOptions& options) {
    std::string& option = isDispatchFile(path) ? options.dispatchFile : options.input;
    if (!option.empty()) {
        throw InputError("{} and {} are files of the same kind, and a run takes one", option, path);
    }
    option = path;
}

// The ending .ksr alone is enough. A damaged recording then gets the error of the recording's reader, and is
// not mistaken for input data.
bool isRecording(const std::string& path) {
    return lowerCase(path).ends_with(".ksr") || isRecordingFile(path);
}

} // namespace

// Hands each of the command line's files to whatever opens its kind, and then shows the page that suits them.
// A kernel is opened last, since it needs the options, to which a dispatch file or a data file adds.
void MainWindow::openStartupFiles() {
    RunOptions& options = startup_.options;
    // Whether the command line asks for more than devices, in which case the Benchmark page is shown.
    const bool hasSetup = options != options.onlyDevices() || !startup_.files.empty() || startup_.runsAtOnce;
    std::optional<QString> kernel;
    bool hasRecording = false;
    bool hasGrades = false;
    for (const std::string& path : startup_.files) {
        if (KernelDocument::opens(qt(path))) {
            if (kernel) {
                throw InputError("the editor holds one kernel; give one job file or one source");
            }
            kernel = qt(path);
        } else if (isRecording(path)) {
            application_->open(qt(path));
            hasRecording = true;
        } else if (isGradesFile(path)) {
            lessons_->openGrades(qt(path));
            hasGrades = true;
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
        return;
    }
    benchmark_->setup().load(options);
    Page* page = &currentPage();
    if (startup_.lesson || hasGrades) {
        page = lessons_;
    } else if (hasRecording) {
        page = application_;
    } else if (hasSetup) {
        page = benchmark_;
    }
    pages_->showPage(page);
}

RunOptions MainWindow::timingOptions() const {
    const SetupPanel& setup = kernel_->document().isOpen() ? kernel_->setup() : benchmark_->setup();
    const RunOptions fields = setup.fields();
    return {.seed = fields.seed,
            .comment = fields.comment,
            .cache = fields.cache,
            .samples = fields.samples,
            .duration = fields.duration,
            .copyBack = fields.copyBack,
            .timeout = fields.timeout,
            .rounds = fields.rounds};
}

void MainWindow::askForKernel() {
    const std::string filter =
        fmt::format("Kernels and jobs ({} *.toml *.json);;All files (*)", fmt::join(sourcePatterns(), " "));
    const QString path = QFileDialog::getOpenFileName(this, "Open a kernel or a job", {}, qt(filter));
    // The filter also matches JSON files of results, which do not belong in the editor.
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
        // The window itself receives this signal, and calls openFile().
        emit workspace_.fileWanted(url.toLocalFile());
    }
}

void MainWindow::openFile(const QString& path) {
    const QByteArray imageFormat = QImageReader::imageFormat(path);
    if (imageFormat == "png" || imageFormat == "jpeg") {
        pages_->showPage(lessons_);
        lessons_->usePicture(path); // Runs a lesson that processes a picture on this one.
    } else if (KernelDocument::opens(path)) {
        kernel_->open(path, timingOptions());
        pages_->showPage(kernel_);
    } else if (isRecording(path.toStdString())) {
        application_->open(path);
        pages_->showPage(application_);
    } else if (isGradesFile(path.toStdString())) {
        lessons_->openGrades(path);
        pages_->showPage(lessons_);
    } else if (isResultsFile(path.toStdString())) {
        document_.open(path);
        pages_->showPage(benchmark_);
    } else {
        openDispatchOrData(path);
    }
}

// If the Kernel page is current and holds a copy of a variant, the file goes into that page's setup.
// Otherwise it goes into the Benchmark page's setup.
void MainWindow::openDispatchOrData(const QString& path) {
    const bool isForCopy = &currentPage() == kernel_ && !kernel_->document().variant().empty();
    const SetupPanel& setup = isForCopy ? kernel_->setup() : benchmark_->setup();
    if (isDispatchFile(path.toStdString())) {
        setup.dispatch().open(path);
    } else {
        setup.workload().setInput(path);
    }
    if (isForCopy) {
        kernel_->editor().showSetup();
    } else {
        pages_->showPage(benchmark_);
    }
}

} // namespace kernelscope
