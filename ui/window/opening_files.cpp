// How MainWindow recognises and opens a file that is given on the command line or dropped on it.

#include "formats/files.hpp"
#include "style/plain_text.hpp"
#include "window/main_window.hpp"

#include <QDropEvent>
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

bool isKernelFile(const QString& path) {
    return path.endsWith(".cl", Qt::CaseInsensitive) || path.endsWith(".toml", Qt::CaseInsensitive);
}

} // namespace

void MainWindow::openStartupFiles() {
    for (const std::string& path : startup_.files) {
        if (isKernelFile(qt(path))) {
            if (kernel_.isOpen()) {
                throw InputError("the editor holds one kernel; give one job file or one source");
            }
            kernel_.open(qt(path), std::exchange(startup_.options.assignments, {}));
            continue;
        }
        if (isResultsFile(path)) {
            document_.open(qt(path));
            continue;
        }
        std::string& option = isDispatchFile(path) ? startup_.options.dispatchFile : startup_.options.input;
        if (!option.empty()) {
            throw InputError("{} and {} are files of the same kind, and a run takes one", option, path);
        }
        option = path;
    }
    if (!kernel_.variant().empty()) {
        startup_.options.cases = split(kernel_.variant(), ':').front();
        startup_.options.variants = kernel_.variant();
    }
    setup_->load(startup_.options);
    if (lowerCase(startup_.options.variants) == "all") {
        plots_->showTab(PlotPanel::Ladder);
    }
    if (!startup_.options.dispatchFile.empty()) {
        setup_->showDispatch();
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile));
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QUrl& url : event->mimeData()->urls()) {
        guarded([&] { openDropped(url.toLocalFile()); });
    }
}

void MainWindow::openDropped(const QString& path) {
    if (const QByteArray format = QImageReader::imageFormat(path); format == "png" || format == "jpeg") {
        return classroom_->usePicture(path);
    }
    classroom_->leave();
    if (isKernelFile(path)) {
        openKernel(path);
    } else if (isResultsFile(path.toStdString())) {
        document_.open(path);
    } else if (isDispatchFile(path.toStdString())) {
        setup_->dispatch().open(path);
        setup_->showDispatch();
    } else {
        setup_->useInput(path);
    }
}

} // namespace kernelscope
