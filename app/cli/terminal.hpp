#pragma once

#include <QTimer>

#include <functional>
#include <string>

namespace kernelscope {

/// A line on standard error that is redrawn in place. It draws only if standard error is a terminal.
class ProgressBar {
public:
    ProgressBar();

    void show(std::size_t done, std::size_t total, const std::string& label) const;
    void clear() const;

private:
    bool isVisible_;
};

/// While it exists, Ctrl-C or a request to terminate does not end the process. Once either has arrived, the
/// event loop calls `onInterrupt` every 100 ms, so it must be safe to call repeatedly.
class InterruptWatch {
public:
    explicit InterruptWatch(const std::function<void()>& onInterrupt);
    ~InterruptWatch();

private:
    QTimer timer_;
};

} // namespace kernelscope
