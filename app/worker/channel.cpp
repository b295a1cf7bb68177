#include "channel.hpp"

namespace kernelscope {

void Channel::send(const Reply& reply) {
    const QByteArray frame = encodeFrame(reply);
    const std::scoped_lock lock(sending_);
    if (!writeAll(output_, frame)) {
        std::_Exit(EXIT_FAILURE);
    }
}

bool Channel::readMore() {
    QByteArray bytes(64 * KiB, Qt::Uninitialized);
    bytes.truncate(static_cast<qsizetype>(readSome(standardInput, bytes)));
    frames_.feed(bytes);
    return !bytes.isEmpty();
}

std::optional<Query> Channel::receive() {
    std::optional<Query> query = nextArrived();
    while (!query && readMore()) {
        query = nextArrived();
    }
    return query;
}

} // namespace kernelscope
