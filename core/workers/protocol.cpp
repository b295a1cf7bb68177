#include "workers/protocol.hpp"

#include "workers/message_fields.hpp"

#include <QtEndian>

namespace kernelscope {
namespace {

/// A greater length means that the stream is corrupt. A row with the most samples that a job may take fits.
constexpr std::uint32_t maxFrameBytes = 128 * MiB;
constexpr qsizetype lengthBytes = sizeof(std::uint32_t);

template <typename Message>
QByteArray frameOf(const Message& message) {
    // The frame starts with room for its length, which is filled in once the body has been appended.
    QByteArray frame(lengthBytes, '\0');
    WireWriter(frame).write(message);
    frame += '\n'; // Slurm's srun, which may carry the frames, holds output back until a line ends.
    qToBigEndian(static_cast<std::uint32_t>(frame.size() - lengthBytes), frame.data());
    return frame;
}

} // namespace

QByteArray encodeFrame(const Query& message) {
    return frameOf(message);
}

QByteArray encodeFrame(const Reply& message) {
    return frameOf(message);
}

template <typename Message>
std::optional<Message> FrameReader::next() {
    if (pending_.size() < lengthBytes) {
        return std::nullopt;
    }
    const auto length = qFromBigEndian<std::uint32_t>(pending_.constData());
    WireReader::require(length <= maxFrameBytes);
    if (pending_.size() < lengthBytes + length) {
        return std::nullopt;
    }
    WireReader body(pending_.sliced(lengthBytes, length));
    pending_.remove(0, lengthBytes + length);
    return body.read<Message>();
}

std::optional<Query> FrameReader::nextQuery() {
    return next<Query>();
}

std::optional<Reply> FrameReader::nextReply() {
    return next<Reply>();
}

} // namespace kernelscope
