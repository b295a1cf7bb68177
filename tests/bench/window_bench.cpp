// kernelscope-window-bench: how soon the window is ready, how long the overview and the default suite take in
// it, and the longest that it stops answering meanwhile. With the argument `edits`: how long it takes from
// Ctrl+Enter to a plotted, validated result, for new edits of each case's tuned kernel. With
// `picture FILE`: the manual's picture of the window after the overview.

#include "cases/catalogue.hpp"
#include "style/widget_style.hpp"
#include "window/main_window.hpp"

#include <QAction>
#include <QApplication>
#include <QDateTime>
#include <QElapsedTimer>

#include <iostream>

namespace {

using namespace kernelscope;

bool timeEdits(MainWindow& window) {
    auto* editor = window.findChild<CodeEditor*>("sourceEditor");
    const DeviceInfo device = window.workspace().devices.ticked().at(0);
    bool allPassed = true;
    for (const std::string& name : defaultCaseNames()) {
        const std::string variant = name + ':' + findCase(name).preferredVariants(device).front();
        window.findChild<QAction*>(QString::fromStdString("edit " + variant))->trigger();
        QApplication::exec();
        const QString original = editor->text();
        std::vector<qint64> times;
        for (int edit = 0; edit < 5; ++edit) {
            // New code each time, so that no cache of the driver's has the program.
            emit editor->edited(
                original + QString("kernel void edit_%1(void) {}").arg(QDateTime::currentMSecsSinceEpoch()));
            QElapsedTimer clock;
            clock.start();
            window.workspace().commands[Command::RunKernel]->trigger();
            QApplication::exec();
            window.grab();
            times.push_back(clock.elapsed());
            allPassed = allPassed && window.lastRun().isSuccess();
        }
        emit editor->edited(original);
        fmt::print("{:<22} {} ms\n", variant, fmt::join(times, ", "));
    }
    return allPassed;
}

bool timeCommand(MainWindow& window, Command command) {
    QAction& action = *window.workspace().commands[command];
    QElapsedTimer clock;
    clock.start();
    QElapsedTimer sinceTick = clock;
    qint64 longestStall = 0;
    QTimer ticks;
    ticks.callOnTimeout([&] { longestStall = std::max(longestStall, sinceTick.restart()); });
    ticks.start(5);
    action.trigger();
    QApplication::exec();
    window.repaint();
    fmt::print("{}: {} in {} ms; longest stall {} ms\n", action.iconText().toStdString(),
               window.lastRun().summary(), clock.elapsed(), std::max(longestStall, sinceTick.elapsed()));
    return window.lastRun().isSuccess();
}

bool savePicture(MainWindow& window, const QString& file) {
    window.resize(1280, 720);
    return timeCommand(window, Command::Overview) && window.grab().save(file);
}

} // namespace

int main(int argc, char** argv) try {
    QElapsedTimer clock;
    clock.start();
    const QApplication application(argc, argv);
    applyStyle();
    MainWindow window({.isUnattended = true});
    QObject::connect(&window, &MainWindow::becameIdle, &application, [] { QApplication::exit(); });
    window.show();
    QApplication::exec();
    fmt::print("Ready to run after {} ms\n", clock.restart());
    const QStringList arguments = QApplication::arguments();
    if (arguments.value(1) == "edits") {
        return timeEdits(window) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (arguments.value(1) == "picture") {
        return savePicture(window, arguments.value(2, "window.png")) ? EXIT_SUCCESS : EXIT_FAILURE;
    }

    return timeCommand(window, Command::Overview) && timeCommand(window, Command::Run) ? EXIT_SUCCESS
                                                                                       : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
