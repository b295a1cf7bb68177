// kernelscope-timeline-bench FILE.ksr: how soon the window opens a recording, and how fast its timeline
// moves.

#include "style/widget_style.hpp"
#include "window/main_window.hpp"

#include <QApplication>
#include <QElapsedTimer>

#include <sys/resource.h>

#include <iostream>

int main(int argc, char** argv) try {
    using namespace kernelscope;
    QElapsedTimer clock;
    clock.start();
    const QApplication application(argc, argv);
    applyStyle();
    MainWindow window({.files = {QApplication::arguments().value(1).toStdString()}, .isUnattended = true});
    QObject::connect(&window, &MainWindow::becameIdle, [] { QApplication::exit(); });
    window.show();
    QApplication::exec();
    window.repaint();
    fmt::print("Start and open: {} ms\n", clock.elapsed());

    constexpr int frames = 100;
    TimelineView& timeline = *window.findChild<TimelineView*>();
    const std::int64_t wall = timeline.scene().view.length();
    for (std::int64_t length = wall / 2; length > 10'000; length /= 30) {
        clock.restart();
        for (int frame = 0; frame < frames; ++frame) {
            const std::int64_t start = (wall / 3) + (length * frame / 1000);
            timeline.setView({start, start + length});
            timeline.viewport()->repaint();
        }
        fmt::print("A view of {}: {:.0f} frames a second\n", formatTime(static_cast<double>(length) / 1e3),
                   frames * 1e9 / static_cast<double>(clock.nsecsElapsed()));
    }
    clock.restart();
    timeline.setRange(TimeSpan{1, wall});
    QApplication::exec();
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("Select all as a range: {} ms\nPeak memory: {} MB\n", clock.elapsed(),
               usage.ru_maxrss * 1024 / 1'000'000);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
