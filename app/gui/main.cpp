// kernelscope: the window.

#include "base/system.hpp"
#include "common/run_flags.hpp"
#include "formats/files.hpp"
#include "style/widget_style.hpp"
#include "window/main_window.hpp"

#include <QApplication>
#include <QBuffer>

namespace kernelscope {
namespace {

constexpr auto examples = R"(Examples:
  kernelscope
  kernelscope old-driver.csv new-driver.csv
  kernelscope --case histogram --variant all --run
  QT_QPA_PLATFORM=offscreen kernelscope --run --csv results.csv --screenshot window.png)";

void printToStandardError(const std::string& message) {
    fmt::print(stderr, "kernelscope: {}\n", message);
}

/// Uses the fonts bundled in the relocatable archive if the machine has no font configuration.
void useBundledFonts() {
    const QString bundled = QApplication::applicationDirPath() + "/../lib/kernelscope/dejavu/fonts.conf";
    if (QFile::exists(bundled) && !QFile::exists("/etc/fonts/fonts.conf")) {
        qputenv("FONTCONFIG_FILE", QFile::encodeName(bundled));
    }
}

void saveScreenshot(MainWindow& window, const std::string& path) {
    QBuffer png;
    window.grab().save(&png, "PNG");
    writeFileAtomically(path, png.data().toStdString());
}

/// Waits until the window is idle, then saves the screenshot and the report. Returns the exit status that
/// kernelscope-cli would. Unless `runsJobs` is set, a missing device is no error, and there is no run to
/// judge.
int runUnattended(MainWindow& window, const std::string& screenshot, const std::string& reportPath,
                  bool runsJobs) {
    // Nobody watches the window, so its warnings and errors go to standard error.
    std::optional<ExitStatus> errorStatus;
    QObject::connect(&window, &MainWindow::warned,
                     [](const std::string& warning) { printToStandardError("warning: " + warning); });
    QObject::connect(&window, &MainWindow::inputFailed, [&](const std::string& message) {
        printToStandardError(message);
        errorStatus = BadUsage;
    });
    QObject::connect(&window, &MainWindow::noDeviceMatched, [&](const std::string& message) {
        printToStandardError(message);
        if (runsJobs) {
            errorStatus = NoDevice;
        }
    });
    // Exit after a short delay, so that the last change has been laid out.
    QObject::connect(&window, &MainWindow::becameIdle,
                     [] { QTimer::singleShot(50, [] { QApplication::exit(); }); });
    QApplication::exec();
    if (!screenshot.empty()) {
        saveScreenshot(window, screenshot);
    }
    if (!reportPath.empty()) {
        window.saveReport(reportPath);
    }
    if (errorStatus) {
        return *errorStatus;
    }
    return exitStatusOf(!runsJobs || window.lastRun().isSuccess());
}

/// Parses and checks the arguments, and only then starts Qt and shows the window, so that --help and usage
/// errors need no display. Returns the exit status.
int runProgram(int argc, char** argv) {
    CLI::App program("Times OpenCL kernels, validates them against the CPU, and plots the results.",
                     "kernelscope");
    Startup startup;
    std::string screenshot;
    std::string reportPath;
    program.footer(examples);
    program.add_option(
        "FILE", startup.files,
        "results or a recording to show, a kernel (.cl) or a job (.toml or T1), a dispatch file, or data");
    program.add_flag("--run", startup.runsAtOnce, "press Run");
    program.add_option("--screenshot", screenshot, "save the window once it is idle, then exit")
        ->option_text("PNG");
    program
        .add_option("--report", reportPath, "write an HTML report, or the lesson as a web page, then exit")
        ->option_text("HTML");
    std::string lesson;
    program
        .add_option("--lesson", lesson, "open a lesson, by its name or as a file; --run shows its conclusion")
        ->option_text("NAME");
    program.add_option("--step", startup.step, "start the lesson at this step")
        ->option_text("N")
        ->needs("--lesson");
    program
        .add_flag("--recordings-only", startup.isRecordingsOnly,
                  "time nothing that the lesson has a recording of")
        ->needs("--lesson");
    program
        .add_option("--page", startup.page,
                    "open on this page: start, benchmark, kernel, application or lessons")
        ->option_text("NAME")
        ->transform(
            CLI::IsMember({"start", "benchmark", "kernel", "application", "lessons"}, CLI::ignore_case));
    addRunFlags(program, startup.options, startup.outputs);
    if (const auto status = parseArguments(program, argc, argv)) {
        return *status;
    }
    if (!lesson.empty()) {
        startup.lesson = openLesson(lesson);
        const std::size_t steps = startup.lesson->steps.size();
        if (startup.step == 0 || startup.step > steps) {
            throw InputError(Option{"--step"}, "the lesson has steps 1 to {}", steps);
        }
    }
    // An existing file is overwritten only if it has the mark near its start, in upper or lower case.
    // "PNG\r\n" is part of every PNG file's signature.
    requireReplaceable(screenshot, /*mark=*/"png\r\n", /*kind=*/"a PNG image");
    requireReplaceable(reportPath, /*mark=*/"<!doctype html>", /*kind=*/"a web page");
    startup.isUnattended = !screenshot.empty() || !reportPath.empty();
    if (startup.lesson) {
        startup.lessonPagePath = std::exchange(reportPath, "");
    }

    int qtArgc = 1; // Hide the arguments from Qt.
    const QApplication application(qtArgc, argv);
    useBundledFonts();
    QApplication::setDesktopFileName("kernelscope");
    QApplication::setOrganizationName("KernelScope");
    QApplication::setApplicationName("KernelScope");
    applyStyle();

    MainWindow window(startup);
    window.show();
    if (startup.isUnattended) {
        // In a lesson, --run only shows the step's conclusion, which has no exit status.
        const bool runsJobs = startup.runsAtOnce && !startup.lesson;
        return runUnattended(window, screenshot, reportPath, runsJobs);
    }
    return QApplication::exec();
}

} // namespace
} // namespace kernelscope

int main(int argc, char** argv) {
    using namespace kernelscope;
    occupyStandardStreams();
    return guardedMain("kernelscope", [&] { return runProgram(argc, argv); });
}
