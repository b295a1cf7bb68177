#pragma once

#include "formats/wire_format.hpp"
#include "workers/messages.hpp"

namespace kernelscope {

/// A frame is the body's length (four bytes, big-endian) followed by the body. The body is the message as a
/// WireWriter encodes it, and then a newline. A Query goes to a worker, and a Reply comes from one.
QByteArray encodeFrame(const Query& message);
QByteArray encodeFrame(const Reply& message);

/// Buffers incoming bytes, and returns each message once it is complete. Throws ProtocolError.
class FrameReader {
public:
    void feed(const QByteArray& bytes) { pending_ += bytes; }

    std::optional<Query> nextQuery();
    std::optional<Reply> nextReply();

private:
    template <typename Message>
    std::optional<Message> next();

    QByteArray pending_;
};

} // namespace kernelscope
