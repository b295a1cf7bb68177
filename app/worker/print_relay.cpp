#include "print_relay.hpp"

namespace kernelscope {

PrintRelay::PrintRelay(Channel& channel)
    : channel_(channel), pipe_(captureStandardOutput()),
      thread_([this](const std::stop_token& stop) { forward(stop); }) {}

void PrintRelay::forward(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        waitForBytes(pipe_, std::chrono::seconds(1));
        const std::scoped_lock lock(mutex_);
        drain();
    }
}

void PrintRelay::drain() {
    std::string text(64 * KiB, '\0'); // a pipe's default capacity
    // This never blocks. It reads even without a budget, so that the pipe cannot fill up and stall a writer.
    const std::uint64_t count = readSome(pipe_, text);
    if (count == 0 || budget_ == 0) {
        return;
    }
    text.resize(std::min(count, budget_));
    budget_ -= text.size();
    if (budget_ == 0) {
        text += "\n(the rest of this job's output is left out)\n";
    }
    channel_.send(reply::Printed{text});
}

void PrintRelay::setBudget(std::uint64_t bytes) {
    std::fflush(stdout);
    const std::scoped_lock lock(mutex_);
    drain();
    budget_ = bytes;
}

} // namespace kernelscope
