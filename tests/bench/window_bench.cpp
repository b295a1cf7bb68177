// kernelscope-window-bench: how soon the window is ready, how long the default suite takes in it, and the
// longest that it stops answering meanwhile.

#include "window/main_window.hpp"

#include <QAction>
#include <QApplication>
#include <QElapsedTimer>

#include <iostream>

int main(int argc, char** argv) try {
    using namespace kernelscope;
    QElapsedTimer clock;
    clock.start();
    const QApplication application(argc, argv);
    MainWindow window({.isUnattended = true});
    QObject::connect(&window, &MainWindow::becameIdle, &application, [] { QApplication::exit(); });
    window.show();
    QApplication::exec();
    fmt::print("Ready to run after {} ms\n", clock.restart());

    QElapsedTimer sinceTick;
    qint64 longestStall = 0;
    QTimer ticks;
    ticks.callOnTimeout([&] { longestStall = std::max(longestStall, sinceTick.restart()); });
    ticks.start(5);
    sinceTick.start();
    window.findChild<QAction*>("run")->trigger();
    QApplication::exec();
    fmt::print("Default suite: {} in {} ms; longest stall {} ms\n", window.lastRun().summary(),
               clock.elapsed(), longestStall);
    return window.lastRun().isSuccess() ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
