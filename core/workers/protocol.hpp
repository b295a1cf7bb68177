#pragma once

#include "workers/messages.hpp"

namespace kernelscope {

/// The other side sent bytes that are not a message.
class ProtocolError : public Error {
public:
    using Error::Error;
};

/// A frame is its body's length in four bytes, big-endian, and the body in QDataStream's encoding with a line
/// end after it.
QByteArray encodeFrame(const Request& message);
QByteArray encodeFrame(const Reply& message);

/// Collects bytes, and gives messages as they become whole. Throws ProtocolError.
class FrameReader {
public:
    void feed(const QByteArray& bytes) { pending_ += bytes; }

    std::optional<Request> nextRequest();
    std::optional<Reply> nextReply();

private:
    template <typename Message>
    std::optional<Message> next();

    QByteArray pending_;
};

} // namespace kernelscope
