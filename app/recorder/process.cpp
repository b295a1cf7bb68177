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
        // A forked child drops the parent's Process, so that it makes its own, with its own part of the file.
        pthread_atfork(nullptr, nullptr, [] { thisProcess = nullptr; });
        // Exit handlers run in reverse order. The drivers are loaded by now, so finish() runs before theirs.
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
    // The harvester collects the device's times on a thread of its own. stop() is false if that is stuck.
    const bool hasStopped = process->harvester.stop();
    // This very thread may hold the lock, if it exits from a signal handler. So the lock is only tried, for
    // about a tenth of a second.
    for (int tries = 0; hasStopped && tries < 100; ++tries) {
        if (const std::unique_lock lock(process->mutex, std::try_to_lock); lock) {
            // By this count, KernelScope notices lost records.
            process->log.write({Kind::Exit, {process->log.recordCount()}});
            return;
        }
        usleep(1000);
    }
    isStuck = true;
}

bool recordsCalls() {
    return RecordingFile::instance().header->mode != ksr::Mode::OnlyOrders && !isStuck;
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

void Process::writeCommand(std::uint64_t startNs, const Queue& queue, cl_event event, Record record,
                           LaunchSeries* series) {
    const std::uint64_t endNs = ksr::clockNs();
    const std::scoped_lock lock(mutex);
    // A command is a call that queues work for the device. Its record holds the three numbers of any call,
    // then the command's number and its queue, and then its own numbers. They are put in front in two steps.
    constexpr int numbersOfCommand = 2;
    std::shift_right(record.numbers.begin(), record.numbers.end(), numbersOfCommand);
    const std::uint64_t commandNumber = commandCount++;
    record.numbers[0] = commandNumber;
    record.numbers[1] = queue.number;
    if (event != nullptr) {
        harvester.add({event, commandNumber, queue.number, queue.isOutOfOrder, series});
    }
    prependCallNumbers(startNs, endNs, record);
    log.write(record);
}

} // namespace kernelscope::recorder
