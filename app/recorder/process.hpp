#pragma once

#include "driver.hpp"
#include "harvester.hpp"
#include "launch_sampler.hpp"
#include "log.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace kernelscope::recorder {

// The next four structs hold what the recorder knows about the program's OpenCL objects.

struct Queue {
    std::uint64_t number = 0;
    cl_device_id device = nullptr;
    bool isOutOfOrder = false;
    bool isTimed = false;     ///< Profiling is on, so its events have the device's times.
    bool hidesTiming = false; ///< The recorder turned profiling on, so the program must not see it.
    std::vector<cl_queue_properties> askedProperties; ///< As the program gave them.
    std::string deviceName;
};

/// A source that is compiled by itself.
struct Unit {
    std::string source;
    std::string options;
    std::map<std::string, std::string> headers; ///< Those that were passed to clCompileProgram, by name.
};

struct Program {
    /// Of the source or the binary. For a linked program, it mixes the hashes and options of its units.
    std::uint32_t contentHash = 0;
    bool hasSource = false;
    /// It was loaded from a binary. `hasSource` can be true as well, if this process built that binary
    /// earlier.
    bool isFromBinary = false;
    std::string options;
    // The rest is stored only if there are orders (see Order).
    std::vector<Unit> units; ///< A linked program has several.
    /// The hashes that the headers which any order names had when the program was built, by path or name.
    std::map<std::string, std::uint32_t> headerHashes;

    [[nodiscard]] std::uint32_t sourceHash() const { return hasSource ? contentHash : 0; }
    [[nodiscard]] std::uint32_t optionsHash() const { return ksr::hashOf(options); }
};

struct Argument {
    ksr::ArgumentKind kind = ksr::ArgumentKind::Unset;
    std::size_t size = 0;
    /// The value, the handle or the pointer. Empty for local memory, which has only a size.
    std::string bytes;
};

struct Kernel {
    std::string name;
    std::shared_ptr<const Program> program;
    std::vector<Argument> arguments; ///< Stored only if there are orders.
    /// clSetKernelExecInfo has said that it follows pointers into shared or unified memory.
    bool followsPointers = false;
    mutable std::optional<bool>
        programHasGlobals;         ///< Worked out on first use, since that reads the whole source.
    cl_device_id device = nullptr; ///< The device of the latest launch.
    std::uint64_t number = 0;      ///< Its number in the recording, on that device.
};

/// All that the recorder knows about this process.
///
/// An entry for a program or a kernel stays until the driver reuses the handle. Drivers do that soon, so the
/// tables do not grow with the run.
class Process {
public:
    /// The Process of the calling process, made on first use. A forked child gets a new one.
    static Process& current();
    /// Stops the harvester and writes the Exit record, which shows that the process has ended in good order.
    static void finish();

    /// Guards the members below.
    std::mutex mutex;
    Log log;
    std::unordered_map<cl_command_queue, std::shared_ptr<const Queue>> queues;
    /// How many references the program holds to each of `queues`.
    std::unordered_map<cl_command_queue, std::uint64_t> queueReferences;
    std::unordered_map<cl_program, std::shared_ptr<const Program>> programs;
    std::unordered_map<cl_kernel, std::shared_ptr<Kernel>> kernels;
    /// The kernels' numbers in the recording, by name, hash of the contents, hash of the options and device.
    std::map<std::tuple<std::string, std::uint32_t, std::uint32_t, cl_device_id>, std::uint64_t>
        kernelNumbers;
    std::map<const char*, std::size_t> pinnedRanges; ///< The start and length of mapped, pinned memory.
    std::uint64_t queueCount = 0;
    std::uint64_t commandCount = 0;
    LaunchSampler sampler;
    Harvester harvester{*this};

    // These take the lock themselves.
    void write(const Record& record);
    /// Writes the record of a call that began at `startNs` and has just returned. It puts the numbers of a
    /// CALL (see ksr::Kind) before the record's own.
    void writeCall(std::uint64_t startNs, Record record);
    /// Like writeCall(), with the numbers of a COMMAND. It hands `event` to the harvester, which takes over
    /// one reference to it. `event` may be null. The command's time will be added to `series`, unless that is
    /// null.
    void writeCommand(std::uint64_t startNs, const Queue& queue, cl_event event, Record record,
                      LaunchSeries* series = nullptr);

    /// Looks a handle up in a table that the lock guards. Returns null for an unknown handle.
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
    /// Puts the thread, the start and the duration before the record's numbers. At a thread's first call, it
    /// also writes a Thread record. The caller holds the lock.
    void prependCallNumbers(std::uint64_t startNs, std::uint64_t endNs, Record& record);

    std::uint64_t threadCount_ = 0;
};

/// Whether calls are written to the recording. They are not under `kernelscope-cli apply`, which only carries
/// out orders, nor once finish() has found the recorder stuck in the middle of a call.
bool recordsCalls();

} // namespace kernelscope::recorder
