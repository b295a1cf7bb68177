#include "terminal.hpp"

#include "base/system.hpp"

#include <fmt/format.h>

namespace kernelscope {
namespace {

/// Returns the cursor to the start of the line, and erases the line with an ANSI escape sequence.
constexpr auto eraseLine = "\r\x1b[K";

} // namespace

ProgressBar::ProgressBar() : isVisible_(isTerminal(standardError)) {}

void ProgressBar::show(std::size_t done, std::size_t total, const std::string& label) const {
    if (isVisible_) {
        constexpr std::size_t width = 20;
        // For example, "[#####               ] 1/4 scan", with at most 40 characters of the label.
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
    catchInterrupts(/*catches=*/true);
    // The signal handler only sets a flag, so a timer polls it.
    timer_.callOnTimeout([onInterrupt] {
        if (wasInterrupted()) {
            onInterrupt();
        }
    });
    timer_.start(std::chrono::milliseconds(100));
}

InterruptWatch::~InterruptWatch() {
    catchInterrupts(/*catches=*/false);
}

} // namespace kernelscope
