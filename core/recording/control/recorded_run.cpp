// KernelScope and the recorder talk through files in a temporary folder. A RecordedRun writes the orders
// there, which say what to capture or override, and the start of the recording. It then runs the program, in
// which the recorder appends to the recording, and at last notes in the recording's header how the program
// ended. Both files consist of Records, whose numbers and texts are explained at ksr::Kind.

#include "recording/control/recorded_run.hpp"

#include "base/text.hpp"
#include "formats/files.hpp"
#include "recording/control/loader_choice.hpp"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

#include <cstddef>

namespace kernelscope {
namespace {

using ksr::Kind;
using ksr::Record;

/// The first of a recording's chunks, which all have one size. It holds the header, the working folder,
/// KernelScope's pid and as much of the command line as fits. The pid tells the program from its children.
std::string firstChunk(const ksr::FileHeader& header, const std::vector<std::string>& words) {
    std::string chunk(reinterpret_cast<const char*>(&header), sizeof header);
    chunk += Record{Kind::Folder, {}, QDir::currentPath().toStdString()}.encoded();
    chunk +=
        Record{Kind::Process, {static_cast<std::uint64_t>(QCoreApplication::applicationPid())}}.encoded();
    for (const std::string& word : words) {
        const std::string record = Record{Kind::Word, {}, word}.encoded();
        if (chunk.size() + record.size() > ksr::chunkBytes) {
            break;
        }
        chunk += record;
    }
    chunk.resize(ksr::chunkBytes);
    return chunk;
}

/// Writes how the program ended. It leaves the rest of the header alone, since a child that outlives the
/// program may still be changing it.
void sealRecording(QFile& file, const ksr::FileHeader& header) {
    // The members from `wallNs` up to `chunks` are the wall time, the exit code, the signal and the seal.
    constexpr auto first = offsetof(ksr::FileHeader, wallNs);
    file.seek(first);
    file.write(reinterpret_cast<const char*>(&header) + first, offsetof(ksr::FileHeader, chunks) - first);
    file.seek(offsetof(ksr::FileHeader, hasLeftChildren));
    file.write(reinterpret_cast<const char*>(&header.hasLeftChildren), sizeof header.hasLeftChildren);
}

/// Throws CannotStart if there is no such executable. Call it before the recording's file is written, so that
/// a mistyped name does not overwrite an earlier recording.
void requireStartable(const std::string& program) {
    const QString name = QString::fromStdString(program);
    const bool isPath = name.contains('/');
    if (isPath && QFileInfo(name).isExecutable()) {
        return;
    }
    if (!isPath && !QStandardPaths::findExecutable(name).isEmpty()) {
        return;
    }
    if (!QFile::exists(name)) {
        throw CannotStart("{} cannot be started: there is no such program", program);
    }
    if (isPath) {
        throw CannotStart("{} cannot be started: it is not executable", program);
    }
    throw CannotStart("{0} cannot be started: it is not on the PATH; write ./{0}", program);
}

} // namespace

ProgramEnd runPlainly(const ProgramStart& program) {
    try {
        return runToItsEnd(program);
    } catch (const std::system_error& error) {
        throw CannotStart("{} cannot be started: {}", program.words.front(), error.code().message());
    }
}

RecordedRun::RecordedRun(const Setup& setup)
    : folder_(QDir::tempPath()), recordingPath_(setup.recordingPath) {
    if (!setup.captures.empty()) {
        folder_.removeEvenIfKilled();
    }
    ProgramStart program = setup.program;
    program.variables.merge(variablesForRecording(QString::fromStdString(folder()), program.words.front()));
    // Only the source shows whether an order is for an OpenCL program. These are the switches of OpenCV,
    // pyopencl, clEsperanto and tinygrad.
    if (setup.needsSources || !setup.overrides.empty() || !setup.captures.empty()) {
        program.variables.insert({{"OPENCV_OPENCL_CACHE_ENABLE", "0"},
                                  {"PYOPENCL_NO_CACHE", "1"},
                                  {"CLESPERANTO_NO_CACHE", "1"},
                                  {"CCACHE", "0"}});
    }
    writeOrders(folder(), setup.overrides, setup.captures);
    requireStartable(program.words.front());

    // The recorder always opens this path. It is the recording itself, or else a link to the user's file.
    const std::string link = folder() + ksr::recordingName;
    if (recordingPath_.empty()) {
        recordingPath_ = link;
    }
    ksr::FileHeader header{.mode = setup.mode};
    // This makes a new file and does not overwrite the old one, which another program may still have mapped.
    writeFileAtomically(recordingPath_, firstChunk(header, program.words));
    QFile file(QString::fromStdString(recordingPath_));
    if (!file.open(QIODevice::ReadWrite | QIODevice::Unbuffered)) {
        throwWriteError(file);
    }
    if (recordingPath_ != link) {
        QFile::link(QFileInfo(file).absoluteFilePath(), QString::fromStdString(link));
    }
    // The header is written once more, so that the time for making the file does not count as the program's.
    header.startNs = ksr::clockNs();
    file.write(reinterpret_cast<const char*>(&header), sizeof header);
    end_ = runPlainly(program);
    header.wallNs = ksr::clockNs() - header.startNs;
    header.exitCode = static_cast<std::uint32_t>(end_.exitCode);
    header.signal = static_cast<std::uint32_t>(end_.signal);
    header.hasLeftChildren = end_.hasLeftChildren ? 1 : 0;
    // The seal is a checksum of the time, the exit code and the signal. It shows that they are valid.
    header.seal = header.rightSeal();
    sealRecording(file, header);
    file.seek(0);
    file.read(reinterpret_cast<char*>(&header), sizeof header);
    hasStoppedEarly_ = header.writeError != 0;
}

std::string whyNothingWasSeen(const Recording& recording) {
    if (std::ranges::any_of(recording.activities, &Activity::isCommand)) {
        return {};
    }
    if (recording.processes.empty()) {
        return "The program never reached an OpenCL driver through a loader that takes layers. Either it did "
               "not call OpenCL, or no driver is installed (see `kernelscope-cli devices`). Or else it keeps "
               "the recorder out: it is 32-bit or set-user-ID, it clears its environment, or it is tied to a "
               "loader or a driver of its own.";
    }
    return fmt::format("The program loaded OpenCL, but {}. It may have found no device that it likes, and "
                       "used the CPU. OpenCV, for example, takes only a GPU unless "
                       "OPENCV_OPENCL_DEVICE is set to :CPU:.",
                       recording.queues.empty() ? "made no command queue" : "queued no command");
}

} // namespace kernelscope
