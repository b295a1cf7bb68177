#include "process.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>

namespace kernelscope::recorder {
namespace {

std::atomic<Process*> thisProcess;
std::atomic<bool> isStuck; ///< The process is exiting, and the recorder could not get its lock.

} // namespace

Process& Process::current() {
    if (Process* known = thisProcess) {
        return *known;
    }
    static std::once_flag once;
    std::call_once(once, [] {
        pthread_atfork(nullptr, nullptr, [] { thisProcess = nullptr; });
        // The drivers are loaded by now, so this runs before their own clean-up.
        std::ignore = std::atexit(finish);
    });
    // Never destroyed, since a program may call OpenCL from its own static destructors.
    static std::mutex creating;
    const std::scoped_lock lock(creating);
    if (thisProcess == nullptr) {
        thisProcess = new Process;
    }
    return *thisProcess;
}

void Process::finish() {
    Process* process = thisProcess;
    if (process == nullptr || isStuck) {
        return;
    }
    // This very thread may hold the lock, if it exits from a signal handler. So the lock is only tried, for
    // about a tenth of a second.
    const bool hasStopped = process->harvester.stop();
    for (int tries = 0; hasStopped && tries < 100; ++tries) {
        if (const std::unique_lock lock(process->mutex, std::try_to_lock); lock) {
            process->log.write({Kind::Exit, {process->log.recordCount()}});
            return;
        }
        usleep(1000);
    }
    isStuck = true;
}

bool recordsCalls() {
    return RecordingFile::instance().header->recordsCalls != 0 && !isStuck;
}

Process::Process() {
    log.write({Kind::Process,
               {static_cast<std::uint64_t>(getpid()), static_cast<std::uint64_t>(getppid())},
               program_invocation_short_name});
}

void Process::write(const Record& record) {
    const std::scoped_lock lock(mutex);
    log.write(record);
}

void Process::prependCallNumbers(std::uint64_t startNs, std::uint64_t endNs, Record& record) {
    // After a fork, the thread belongs to a new Process, and needs a new number.
    thread_local const Process* numberedBy = nullptr;
    thread_local std::uint64_t threadNumber = 0;
    if (numberedBy != this) {
        numberedBy = this;
        threadNumber = threadCount_++;
        log.write({Kind::Thread, {threadNumber, static_cast<std::uint64_t>(gettid())}});
    }
    constexpr int numbersOfCall = 3;
    std::shift_right(record.numbers.begin(), record.numbers.end(), numbersOfCall);
    record.numbers[0] = threadNumber;
    record.numbers[1] = startNs - RecordingFile::instance().header->startNs;
    record.numbers[2] = endNs - startNs;
}

void Process::writeCall(std::uint64_t startNs, Record record) {
    if (recordsCalls()) {
        const std::uint64_t endNs = ksr::clockNs();
        const std::scoped_lock lock(mutex);
        prependCallNumbers(startNs, endNs, record);
        log.write(record);
    }
}

void Process::writeCommand(std::uint64_t startNs, const Queue& queue, cl_event event, Record record) {
    const std::uint64_t endNs = ksr::clockNs();
    const std::scoped_lock lock(mutex);
    constexpr int numbersOfCommand = 2; // in addition to those of its CALL
    std::shift_right(record.numbers.begin(), record.numbers.end(), numbersOfCommand);
    record.numbers[0] = commandCount++;
    record.numbers[1] = queue.number;
    if (event != nullptr) {
        harvester.add({event, record.numbers[0], queue.number, queue.isOutOfOrder});
    }
    prependCallNumbers(startNs, endNs, record);
    log.write(record);
}

} // namespace kernelscope::recorder
