#include "channel.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace kernelscope {

Channel::Channel() : output_(dup(STDOUT_FILENO)) {
    dup2(STDERR_FILENO, STDOUT_FILENO);

    // Ctrl-C reaches the whole process group, and it is the parent's to handle. Blocked, not ignored,
    // because drivers install handlers of their own.
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    pthread_sigmask(SIG_BLOCK, &interrupt, nullptr);

    // A crashing kernel is an expected result, and its core would hold gigabytes of buffers.
    const rlimit none{0, 0};
    setrlimit(RLIMIT_CORE, &none);
}

void Channel::send(const Reply& reply) {
    const QByteArray frame = encodeFrame(reply);
    const std::scoped_lock lock(sending_);
    for (QByteArrayView rest(frame); !rest.empty();) {
        const ssize_t written = write(output_, rest.data(), static_cast<std::size_t>(rest.size()));
        if (written < 0 && errno != EINTR) {
            std::_Exit(EXIT_FAILURE);
        }
        rest = rest.sliced(std::max<ssize_t>(written, 0));
    }
}

std::optional<Request> Channel::receive() {
    QByteArray bytes(64 * KiB, Qt::Uninitialized);
    while (true) {
        if (auto request = frames_.nextRequest()) {
            return request;
        }
        const ssize_t count = read(STDIN_FILENO, bytes.data(), static_cast<std::size_t>(bytes.size()));
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return std::nullopt;
        }
        frames_.feed(bytes.first(std::max<ssize_t>(count, 0)));
    }
}

bool Channel::waitForHangUp(std::chrono::milliseconds limit) {
    pollfd input{.fd = STDIN_FILENO, .events = POLLRDHUP, .revents = 0};
    return poll(&input, 1, static_cast<int>(limit.count())) > 0;
}

} // namespace kernelscope
