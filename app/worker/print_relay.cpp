#include "print_relay.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace kernelscope {
namespace {

int captureStandardOutput() {
    std::array<int, 2> ends{-1, -1};
    if (pipe(ends.data()) == 0) {
        dup2(ends[1], STDOUT_FILENO);
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
    }
    return ends[0];
}

} // namespace

PrintRelay::PrintRelay(Channel& channel)
    : channel_(channel), pipe_(captureStandardOutput()), thread_([this](const std::stop_token& stop) {
          for (pollfd readable{pipe_, POLLIN, 0}; !stop.stop_requested(); poll(&readable, 1, 1000)) {
              const std::scoped_lock lock(mutex_);
              drain();
          }
      }) {}

void PrintRelay::drain() {
    std::string text(64 * KiB, '\0'); // all that a pipe holds
    const ssize_t count = read(pipe_, text.data(), text.size());
    if (count <= 0 || budget_ == 0) {
        return;
    }
    text.resize(std::min(static_cast<std::uint64_t>(count), budget_));
    budget_ -= text.size();
    channel_.send(
        reply::Printed{text + (budget_ == 0 ? "\n(the rest of this job's output is left out)\n" : "")});
}

void PrintRelay::allow(std::uint64_t bytes) {
    std::fflush(stdout);
    const std::scoped_lock lock(mutex_);
    drain();
    budget_ = bytes;
}

} // namespace kernelscope
