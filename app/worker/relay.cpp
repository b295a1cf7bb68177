#include "relay.hpp"

#include "workers/line.hpp"

#include <QCoreApplication>
#include <QSocketNotifier>

namespace kernelscope {
namespace {

class Switchboard {
public:
    explicit Switchboard(Channel& channel) : channel_(channel) {}

    void pass(const request::Relay& message) {
        if (message.hangsUp) {
            lines_.erase(message.line);
            return;
        }
        Line::Handle& line = lines_[message.line];
        if (!line) {
            line = open(message.line);
        }
        line->write(message.bytes);
    }

    void passArrived() {
        while (const auto request = channel_.arrived()) {
            if (!std::holds_alternative<request::Relay>(*request)) {
                throw ProtocolError("a relay runs no jobs");
            }
            pass(std::get<request::Relay>(*request));
        }
    }

private:
    Line::Handle open(std::uint64_t number) {
        Line::Handle line(
            new ProcessLine({QCoreApplication::applicationFilePath()}, ProcessLine::Kind::Worker));
        QObject::connect(line.get(), &Line::received, [this, number](const QByteArray& bytes) {
            channel_.send(reply::Relayed{number, bytes});
        });
        QObject::connect(line.get(), &Line::ended, [this, number](Status status, const std::string& cause) {
            channel_.send(reply::LineEnded{number, status, cause});
        });
        return line;
    }

    Channel& channel_;
    std::map<std::uint64_t, Line::Handle> lines_;
};

} // namespace

void relay(Channel& channel, const request::Relay& first) {
    int count = 0;
    const QCoreApplication application(count, nullptr);
    Switchboard switchboard(channel);
    switchboard.pass(first);

    QEventLoop loop;
    const QSocketNotifier input(standardInput, QSocketNotifier::Read);
    QObject::connect(&input, &QSocketNotifier::activated, &loop, &QEventLoop::quit);
    do {
        switchboard.passArrived();
        loop.exec();
    } while (!waitForBytes(standardInput, {}) || channel.readMore());
}

} // namespace kernelscope
