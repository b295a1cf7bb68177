#include "terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

namespace kernelscope {
namespace {

volatile std::sig_atomic_t interrupted = 0;

constexpr auto eraseLine = "\r\x1b[K";

} // namespace

ProgressBar::ProgressBar() : isVisible_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(std::size_t done, std::size_t total, const std::string& label) const {
    if (isVisible_) {
        constexpr std::size_t width = 20;
        fmt::print(stderr, "{}[{:<{}}] {}/{} {:.40}", eraseLine, std::string(width * done / total, '#'),
                   width, done, total, label);
    }
}

void ProgressBar::clear() const {
    if (isVisible_) {
        fmt::print(stderr, "{}", eraseLine);
    }
}

InterruptWatch::InterruptWatch(const std::function<void()>& onInterrupt) {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int) { interrupted = 1; });
    }
    timer_.callOnTimeout([onInterrupt] {
        if (interrupted != 0) {
            onInterrupt();
        }
    });
    timer_.start(std::chrono::milliseconds(100));
}

} // namespace kernelscope
