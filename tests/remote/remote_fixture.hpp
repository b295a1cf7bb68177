#pragma once

#include "base/system.hpp"
#include "formats/results_csv.hpp"
#include "support/cli_fixture.hpp"

#include <QStandardPaths>
#include <netinet/in.h>
#include <unistd.h>

#include <csignal>

namespace kernelscope::test {

/// For tests that start servers of their own on loopback. Those end with the test.
class RemoteFixture : public CliFixture {
protected:
    static constexpr auto quickJobs = " --case copy --variant coalesced --samples 1 --cache warm ";

    ~RemoteFixture() override {
        for (; !servers_.empty(); servers_.pop_back()) {
            servers_.back().terminate();
            servers_.back().waitForFinished();
        }
    }

    [[nodiscard]] QString pathOf(const std::string& name) const {
        return QString::fromStdString(folder.path(name));
    }

    /// Servers lie in sbin, which an ordinary user's PATH lacks.
    static QString programNamed(const QString& name) {
        return QStandardPaths::findExecutable(name, {"/usr/sbin", "/usr/bin"});
    }

    /// Installing a server starts it on a desktop, so only .ci/run does, and there none may be missing.
    static bool mayLack(const QString& program) {
        return programNamed(program).isEmpty() && qEnvironmentVariableIsEmpty("KERNELSCOPE_TEST_SERVERS");
    }

    static int freePort() {
        const int probe = socket(AF_INET, SOCK_STREAM, 0);
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t length = sizeof address;
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        const bool isBound = bind(probe, generic, length) == 0 && getsockname(probe, generic, &length) == 0;
        close(probe);
        return isBound ? ntohs(address.sin_port) : 0;
    }

    /// Its output goes to the file NAME.log.
    void startServer(const QString& name, const QStringList& arguments) {
        QProcess& server = servers_.emplace_back();
        server.setProcessChannelMode(QProcess::MergedChannels);
        server.setStandardOutputFile(pathOf(name.toStdString() + ".log"));
        server.setChildProcessModifier([] { tieToParent(true); });
        server.start(programNamed(name), arguments);
    }

    static QByteArray outputOf(const QString& program, const QStringList& arguments) {
        QProcess process;
        process.start(programNamed(program), arguments);
        process.waitForFinished(patienceMs);
        return process.readAllStandardOutput().trimmed();
    }

    /// A program in the test's folder.
    [[nodiscard]] QString script(const std::string& name, const std::string& body) const {
        QString path = QString::fromStdString(folder.write(name, "#!/bin/sh\n" + body + '\n'));
        QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        return path;
    }

    [[nodiscard]] bool waitForRows(const std::string& csv, std::ptrdiff_t rows) const {
        return QTest::qWaitFor([&] { return std::ranges::count(folder.read(csv), '\n') > rows; }, patienceMs);
    }

    [[nodiscard]] bool leavesNoWorker() const {
        return QTest::qWaitFor([this] { return folder.workersOfThisHome().empty(); }, 30'000);
    }

private:
    std::deque<QProcess> servers_;
};

} // namespace kernelscope::test
