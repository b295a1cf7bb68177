#pragma once

#include "driver.hpp"
#include "harvester.hpp"
#include "log.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace kernelscope::recorder {

struct Queue {
    std::uint64_t number = 0;
    cl_device_id device = nullptr;
    bool isOutOfOrder = false;
    bool isTimed = false;
    bool hidesTiming = false; ///< The recorder turned profiling on, so the program must not see it.
    std::vector<cl_queue_properties> askedProperties; ///< As the program gave them.
    std::string deviceName;
};

struct Program {
    std::uint32_t contentHash = 0; ///< Of the source or the binary.
    bool hasSource = false;
    bool isFromBinary = false; ///< It still has a source if this process has built that binary.
    std::string options;
    // These two are stored only if there are orders.
    std::string source;
    std::map<std::string, std::string> headers;

    [[nodiscard]] std::uint32_t sourceHash() const { return hasSource ? contentHash : 0; }
    [[nodiscard]] std::uint32_t optionsHash() const { return ksr::hashOf(options); }
};

struct Argument {
    ksr::ArgumentKind kind = ksr::ArgumentKind::Unset;
    std::size_t size = 0;
    std::string bytes;
};

struct Kernel {
    std::string name;
    std::shared_ptr<const Program> program;
    std::vector<Argument> arguments; ///< Stored only if there are orders.
    cl_device_id device = nullptr;   ///< The device of the latest launch.
    std::uint64_t number = 0;        ///< Its number in the recording, on that device.
};

/// All that the recorder knows about this process.
///
/// An entry for a queue, a program or a kernel stays until the driver reuses the handle. Drivers do that
/// soon, so the tables do not grow with the run.
class Process {
public:
    /// A forked child gets a new one.
    static Process& current();
    /// Notes that the process ends in good order.
    static void finish();

    /// Guards the members below.
    std::mutex mutex;
    Log log;
    std::unordered_map<cl_command_queue, std::shared_ptr<const Queue>> queues;
    std::unordered_map<cl_program, std::shared_ptr<const Program>> programs;
    std::unordered_map<cl_kernel, std::shared_ptr<Kernel>> kernels;
    /// By name, hash of the source, hash of the options and device.
    std::map<std::tuple<std::string, std::uint32_t, std::uint32_t, cl_device_id>, std::uint64_t>
        kernelNumbers;
    std::map<const char*, std::size_t> pinnedRanges; ///< The start and length of mapped, pinned memory.
    std::uint64_t queueCount = 0;
    std::uint64_t commandCount = 0;
    Harvester harvester{*this};

    // These take the lock themselves.
    void write(const Record& record);
    /// Writes the record of a call that began at `startNs` and has just returned. It puts the numbers of a
    /// CALL (see ksr::Kind) before the record's own.
    void writeCall(std::uint64_t startNs, Record record);
    /// Likewise for a COMMAND. It takes over a reference to `event`, which may be null.
    void writeCommand(std::uint64_t startNs, const Queue& queue, cl_event event, Record record);

    /// Null for an unknown handle.
    template <typename Table, typename Handle>
    Table::mapped_type find(const Table& table, Handle handle) {
        const std::scoped_lock lock(mutex);
        const auto entry = table.find(handle);
        if (entry == table.end()) {
            return nullptr;
        }
        return entry->second;
    }

private:
    Process();
    void fillInCall(std::uint64_t startNs, std::uint64_t endNs, Record& record);

    std::uint64_t threadCount_ = 0;
};

/// False under `apply`, and for the rest of an exit that has caught the recorder in the middle of a call.
bool recordsCalls();

} // namespace kernelscope::recorder
