#include "recording/recording_reader.hpp"

#include "base/system.hpp"
#include "base/text.hpp"
#include "formats/files.hpp"
#include "recording/device_clock.hpp"
#include "recording/skipped_launches.hpp"

#include <cstring>
#include <unordered_map>

namespace kernelscope {
namespace {

using ksr::Kind;

constexpr std::uint64_t maxRecordingBytes = 4 * GiB;
/// Over a year, in nanoseconds. Times from the file are limited to this, so that their sums cannot overflow.
constexpr std::int64_t longestTime = 1LL << 55U;

std::int64_t limitedTime(std::uint64_t number) {
    return static_cast<std::int64_t>(std::min<std::uint64_t>(number, longestTime));
}

/// Reads one file, chunk by chunk, into a Recording. The first chunk holds the header, and each other chunk
/// holds records of one process. A record has a kind, a list of numbers and a text, whose meanings are listed
/// at ksr::Kind. A call that queues work is a command, and has a second record with its times on the device.
class RecordingReader {
public:
    Recording read(QIODevice& file) {
        const QByteArray first = file.read(ksr::chunkBytes);
        readHeader({first.data(), static_cast<std::size_t>(first.size())});
        std::uint64_t wholeChunks = 0;
        if (first.size() == ksr::chunkBytes) {
            ++wholeChunks;
        }
        while (!file.atEnd()) {
            const QByteArray chunk = file.read(ksr::chunkBytes);
            if (chunk.isEmpty()) {
                throw InputError("it cannot be read: {}", file.errorString().toStdString());
            }
            if (chunk.size() == ksr::chunkBytes) {
                ++wholeChunks;
            }
            readChunk({chunk.data(), static_cast<std::size_t>(chunk.size())});
        }
        dropTimesOfStoppedClocks();
        placeOnHostClock();
        const std::size_t unestimated = estimateSkippedLaunches(recording_);
        listGaps(/*isCut=*/wholeChunks < header_.chunks, unestimated);
        return std::move(recording_);
    }

private:
    /// What is known so far about one recorded process. Each process numbers its threads, queues, kernels and
    /// commands by itself, and the maps lead from those numbers to indexes in the Recording.
    struct ProcessState {
        /// Its index in Recording::processes, and not its number in the file.
        std::uint32_t process = 0;
        std::unordered_map<std::uint64_t, std::uint32_t> threads;
        std::unordered_map<std::uint64_t, std::uint32_t> queues;
        std::unordered_map<std::uint64_t, std::uint32_t> kernels;
        /// The activities of the commands whose Timing or Aborted record has not been read yet.
        std::unordered_map<std::uint64_t, std::size_t> untimedCommands;
        std::uint64_t recordCount = 0;
        bool hasExited = false;
        bool isTheProgram = false; ///< KernelScope started it, so it is not a child of the program.
    };

    /// Translates the device's timestamps of one queue to the host's clock.
    struct QueueClock {
        /// A device's timestamps may use all 64 bits. They are counted from this one, so that they fit a
        /// signed number.
        std::optional<std::uint64_t> firstStamp;
        DeviceClock clock;
        std::uint64_t stampCount = 0;
        bool hasMoved = false; ///< Two commands have started at different times.

        /// Some drivers give every command the same few small numbers.
        [[nodiscard]] bool standsStill() const {
            constexpr std::uint64_t earliestRealStamp = 1000;
            return !hasMoved && (stampCount > 1 || firstStamp < earliestRealStamp);
        }
    };

    /// Reads the first chunk: the FileHeader, and the records of the command, its folder and KernelScope's
    /// pid.
    void readHeader(std::string_view bytes) {
        if (!bytes.starts_with({ksr::magic.data(), ksr::magic.size()})) {
            throw InputError("it is not a recording; `kernelscope-cli record` makes one");
        }
        if (bytes.size() < sizeof header_) {
            throw InputError("the recording is cut off within its header");
        }
        std::memcpy(&header_, bytes.data(), sizeof header_);
        if (header_.formatVersion == 0 || header_.formatVersion > ksr::version) {
            throw InputError("the recording has version {}, and this KernelScope reads up to version {}",
                             header_.formatVersion, ksr::version);
        }
        for (std::size_t order = 0; order < ksr::maxOrders; ++order) {
            recording_.orders[order].launches = header_.matches.at(order);
            recording_.orders[order].hasMatched = header_.matches.at(order) > 0;
        }
        if (isSealed()) {
            recording_.exitCode = static_cast<int>(header_.exitCode);
            recording_.signal = static_cast<int>(header_.signal);
        }
        bytes.remove_prefix(sizeof header_);
        readRecords(bytes, [this](const ksr::Record& record) {
            if (record.kind == Kind::Process) {
                launcherPid_ = record.numbers[0];
            } else if (record.kind == Kind::Word) {
                recording_.command.emplace_back(record.text);
            } else {
                recording_.folder = record.text;
            }
        });
    }

    /// Calls `handle` for each record, up to the first that is cut or damaged.
    template <typename Handler>
    void readRecords(std::string_view bytes, const Handler& handle) {
        while (const auto record = ksr::Record::take(bytes)) {
            handle(*record);
        }
        // The unused end of a chunk holds only zeros.
        if (bytes.find_first_not_of('\0') != std::string_view::npos) {
            isDamaged_ = true;
        }
    }

    void readChunk(std::string_view bytes) {
        ksr::ChunkHeader chunk;
        std::memcpy(&chunk, bytes.data(), std::min(bytes.size(), sizeof chunk));
        // An intact chunk starts with the number of its process, and the same number with all bits inverted.
        if (chunk.inverse != ~chunk.process || bytes.size() < sizeof chunk) {
            isDamaged_ = true;
            return;
        }
        const auto [entry, isNew] = processStates_.try_emplace(
            chunk.process, ProcessState{static_cast<std::uint32_t>(recording_.processes.size())});
        if (isNew) {
            recording_.processes.emplace_back();
        }
        ProcessState& state = entry->second;
        readRecords(bytes.substr(sizeof chunk), [&](const ksr::Record& record) {
            readRecord(record, state);
            ++state.recordCount;
        });
    }

    /// The index in `things` of the thread, queue or kernel with this number. A new number adds `standIn`,
    /// which stays if the record that describes it has been lost.
    template <typename Thing>
    static std::uint32_t indexOf(std::uint64_t number,
                                 std::unordered_map<std::uint64_t, std::uint32_t>& indices,
                                 std::vector<Thing>& things, const Thing& standIn) {
        const auto [entry, isNew] = indices.try_emplace(number, things.size());
        if (isNew) {
            things.push_back(standIn);
        }
        return entry->second;
    }
    std::uint32_t threadOf(std::uint64_t number, ProcessState& state) {
        return indexOf(number, state.threads, recording_.threads, {state.process});
    }
    std::uint32_t queueOf(std::uint64_t number, ProcessState& state) {
        return indexOf(number, state.queues, recording_.queues, {state.process});
    }
    std::uint32_t kernelOf(std::uint64_t number, ProcessState& state) {
        return indexOf(number, state.kernels, recording_.kernels, {"(unknown)"});
    }

    /// Adds one record of a process to the recording. The kinds from Launch to Failure are the program's
    /// calls.
    void readRecord(const ksr::Record& record, ProcessState& state) {
        const auto& [kind, numbers, text] = record;
        if ((kind >= Kind::Launch && kind <= Kind::Failure) || kind == Kind::SkippedLaunch ||
            kind == Kind::LaunchWithEvent) {
            readCall(record, state);
        } else if (kind == Kind::Timing || kind == Kind::Aborted) {
            readEnding(record, state);
        } else if (kind == Kind::Process) {
            recording_.processes[state.process] = {.pid = numbers[0], .name = std::string(text)};
            const std::uint64_t parentPid = numbers[1];
            state.isTheProgram = parentPid == launcherPid_;
        } else if (kind == Kind::Thread) {
            const std::uint32_t thread = threadOf(numbers[0], state);
            recording_.threads[thread].tid = numbers[1];
        } else if (kind == Kind::Queue) {
            const std::uint32_t queue = queueOf(numbers[0], state);
            recording_.queues[queue] = {.process = state.process,
                                        .device = std::string(text),
                                        .computeUnits = numbers[1],
                                        .hasOwnMemory = numbers[2] != 0,
                                        .devicePosition = numbers[3]};
        } else if (kind == Kind::Kernel) {
            const std::uint32_t kernel = kernelOf(numbers[0], state);
            recording_.kernels[kernel] = {.name = std::string(text),
                                          .wave = numbers[1],
                                          .sourceHash = static_cast<std::uint32_t>(numbers[2]),
                                          .optionsHash = static_cast<std::uint32_t>(numbers[3]),
                                          .binaryHash = static_cast<std::uint32_t>(numbers[4]),
                                          .queue = recording_.kernels[kernel].queue};
        } else if (kind == Kind::Exit) {
            state.hasExited = true;
            // The process says how many records it has written, so any other count means that some are lost.
            if (numbers[0] != state.recordCount) {
                isDamaged_ = true;
            }
        } else if (kind == Kind::Extension) {
            recording_.extensionCalls.emplace(text);
        } else if ((kind == Kind::Note || kind == Kind::Checked) && numbers[0] < ksr::maxOrders) {
            readOutcome(record, recording_.orders[numbers[0]]);
        }
    }

    static void readOutcome(const ksr::Record& record, Recording::OrderOutcome& outcome) {
        const auto& [kind, numbers, text] = record;
        if (kind == Kind::Checked) {
            ++outcome.checks;
            outcome.checksUs += TimeSpan{0, limitedTime(numbers[1])}.microseconds();
            return;
        }
        // The first difference always gets a place. Several processes may give the same reason.
        constexpr std::size_t mostReasons = 4;
        const auto noteKind = static_cast<ksr::NoteKind>(numbers[1]);
        outcome.hasMatched = outcome.hasMatched || noteKind != ksr::NoteKind::NoMatch;
        const bool isLate = noteKind == ksr::NoteKind::OtherResultsLate;
        outcome.mayHaveChangedResults = outcome.mayHaveChangedResults || isLate;
        const bool isFirstDifference = (isLate || noteKind == ksr::NoteKind::OtherResults) &&
                                       !std::exchange(outcome.gaveOtherResults, true);
        if (isFirstDifference ||
            (outcome.reasons.size() < mostReasons && std::ranges::count(outcome.reasons, text) == 0)) {
            outcome.reasons.emplace_back(text);
        }
    }

    /// Adds the Activity for a CALL or a COMMAND. The numbers 0 to 2 are the thread, the start and the
    /// duration. For a command, 3 and 4 are its number and its queue. The record's own numbers follow.
    void readCall(const ksr::Record& record, ProcessState& state) {
        const auto& [kind, numbers, text] = record;
        Activity& activity = recording_.activities.emplace_back(
            Activity{.call = {limitedTime(numbers[1]), limitedTime(numbers[1]) + limitedTime(numbers[2])},
                     .thread = threadOf(numbers[0], state),
                     .kind = kind});
        if (kind == Kind::SkippedLaunch || kind == Kind::LaunchWithEvent) {
            activity.kind = Kind::Launch;
            activity.isEstimated = kind == Kind::SkippedLaunch;
            activity.isOutsideSample = kind == Kind::LaunchWithEvent;
        }
        if (!activity.isCommand()) {
            // An allocation's bytes, a build's hash, or a failure's negated error code.
            activity.amount = numbers[3];
            if (kind == Kind::Failure) {
                activity.subject = functionOf(text);
            }
            return;
        }
        if (!activity.isEstimated) {
            state.untimedCommands[numbers[3]] = recording_.activities.size() - 1;
        }
        activity.queue = queueOf(numbers[4], state);
        if (activity.kind == Kind::Launch) {
            activity.subject = shapeOf(record, state);
            Recording::Kernel& kernel = recording_.kernels[recording_.shapes[activity.subject].kernel];
            kernel.queue = kernel.queue.value_or(activity.queue);
            return;
        }
        // No real command is this large. The limit keeps a damaged size from swamping the sums of bytes.
        constexpr std::uint64_t mostBytesOfCommand = 1ULL << 48U;
        activity.amount = std::min<std::uint64_t>(numbers[5], mostBytesOfCommand);
        activity.blocks = numbers[6] != 0;
        activity.isPinned = numbers[7] != 0;
        // The hash of the buffer's handle and the host's address, and then that of the data. Numbers that a
        // kind of command does not have read as 0.
        activity.subject = static_cast<std::uint32_t>(numbers[8]);
        activity.content = static_cast<std::uint32_t>(numbers[9]);
    }

    /// The index of the name in Recording::functions. A new name is added.
    std::uint32_t functionOf(std::string_view name) {
        const auto [entry, isNew] = functions_.try_emplace(std::string(name), functions_.size());
        if (isNew) {
            recording_.functions.emplace_back(name);
        }
        return entry->second;
    }

    /// The index of the launch's shape in Recording::shapes. A new shape is added.
    std::uint32_t shapeOf(const ksr::Record& launch, ProcessState& state) {
        // The kernel, and then the grid and the group for X, for Y and for Z. They follow the five numbers
        // that every COMMAND has.
        std::array<std::uint64_t, 7> key{};
        std::copy_n(launch.numbers.begin() + 5, key.size(), key.begin());
        const std::uint32_t kernel = kernelOf(key[0], state);
        key[0] = kernel; // The kernel's number is unique only within its process, unlike its index.
        const auto [entry, isNew] = shapes_.try_emplace(key, shapes_.size());
        if (isNew) {
            Recording::Shape shape{kernel, Extent{key[1], key[3], key[5]}.normalised()};
            // The group is 0 if the program left it to the driver.
            if (key[2] > 0) {
                shape.group = Extent{key[2], key[4], key[6]}.normalised();
            }
            recording_.shapes.push_back(shape);
        }
        return entry->second;
    }

    /// Joins a Timing or an Aborted record to the command that its number 0 names. In a Timing record, 1 and
    /// 2 are the start on the device's clock and the duration. In an Aborted record, 1 is the negated error
    /// code.
    void readEnding(const ksr::Record& record, ProcessState& state) {
        const auto& [kind, numbers, text] = record;
        const auto command = state.untimedCommands.extract(numbers[0]);
        if (command.empty()) {
            return;
        }
        Activity& activity = recording_.activities[command.mapped()];
        // An aborted command stays without a time, and a failure of no length is added at the end of its
        // call.
        // Some drivers call an aborted command complete, and give it an end but no start, and so no error
        // code.
        if (kind == Kind::Aborted || (numbers[1] == 0 && numbers[2] > 0)) {
            recording_.activities.push_back(
                {.call = {activity.call.end, activity.call.end},
                 .amount = numbers[1],
                 .thread = activity.thread,
                 .subject = functionOf(recording_.titleOf(activity) + " on the device"),
                 .kind = Kind::Failure});
            return;
        }
        QueueClock& queue = clocks_[activity.queue];
        if (!queue.firstStamp) {
            queue.firstStamp = numbers[1];
        }
        ++queue.stampCount;
        queue.hasMoved = queue.hasMoved || numbers[1] != queue.firstStamp;
        const std::int64_t start =
            std::clamp(static_cast<std::int64_t>(numbers[1] - *queue.firstStamp), -longestTime, longestTime);
        activity.work = {start, start + limitedTime(numbers[2])};
        activity.isTimed = true;
        // This number is 1 + the time that the command waited in its queue, or 0 if the recorder did not note
        // it. A command is never queued before its call begins, which bounds the offset between the clocks.
        if (numbers[3] > 0) {
            queue.clock.addBound(start - limitedTime(numbers[3] - 1), activity.call.start);
        }
    }

    /// Leaves the commands of a queue whose clock stands still without a time, and notes the queue's device.
    void dropTimesOfStoppedClocks() {
        for (Activity& activity : recording_.activities) {
            if (activity.isTimed && clocks_[activity.queue].standsStill()) {
                activity.isTimed = false;
                activity.work = {};
                stoppedDevices_.insert(recording_.queues[activity.queue].device);
            }
        }
    }

    /// Moves each command's work from its queue's clock to the host's, and sets the recording's wall time.
    void placeOnHostClock() {
        for (auto& [index, queue] : clocks_) {
            queue.clock.settle();
        }
        std::int64_t latest = 0;
        if (isSealed()) {
            latest = limitedTime(header_.wallNs);
        }
        for (Activity& activity : recording_.activities) {
            if (activity.isTimed) {
                // The work cannot start before its call. The upper limit only guards against overflow.
                const std::int64_t start =
                    std::clamp(clocks_[activity.queue].clock.onHost(activity.work.start), activity.call.start,
                               2 * longestTime);
                activity.work = {start, start + activity.work.length()};
            }
            latest = std::max({latest, activity.call.end, activity.work.end});
        }
        recording_.wallNs = latest;
    }

    /// Whether KernelScope has written into the header how the program ended.
    [[nodiscard]] bool isSealed() const { return header_.seal == header_.rightSeal(); }

    /// Fills in Recording::gaps. `isCut` says that the file has fewer chunks than its header counts.
    /// `untimed` counts the launches that were skipped and got no estimate.
    void listGaps(bool isCut, std::size_t untimed) {
        std::vector<std::string>& gaps = recording_.gaps;
        std::vector<std::string> stopped; // the names of the processes that have died
        for (const auto& [number, state] : processStates_) {
            untimed += state.untimedCommands.size();
            // Worker pools end their children abruptly, which loses nothing if all goes well. So a child
            // without an Exit record counts only if the program has failed.
            const bool hasDied = !state.hasExited && (state.isTheProgram || header_.exitCode != 0);
            if (hasDied) {
                stopped.push_back(recording_.processes[state.process].name);
            }
        }
        if (!isSealed()) {
            gaps.emplace_back("the program is still running, or KernelScope was ended before it");
        } else if (header_.signal != 0) {
            gaps.push_back("the program was ended by a signal: " +
                           signalName(static_cast<int>(header_.signal)));
        }
        if (header_.hasLeftChildren != 0) {
            gaps.emplace_back("the program left other processes running, whose later work may be missing");
        }
        // Each of these causes would also bring about the ones after it, so only the first is named.
        if (header_.writeError != 0) {
            gaps.push_back("the recording stopped early: " +
                           std::generic_category().message(static_cast<int>(header_.writeError)));
        } else if (isCut) {
            gaps.emplace_back("the file is cut off");
        } else if (isDamaged_ || processStates_.size() < header_.processes) {
            gaps.emplace_back("parts of the file are damaged");
        } else if (gaps.empty() && !stopped.empty()) {
            gaps.push_back(
                fmt::format("a process of {} did not exit in the usual way", excerpt(stopped.front())));
        }
        for (const std::string& device : stoppedDevices_) {
            gaps.push_back(
                fmt::format("the clock of {} stands still, so its commands have no times", device));
        }
        if (!recording_.extensionCalls.empty()) {
            gaps.push_back(
                fmt::format("the program also queues work through extensions, which is not recorded: {}",
                            fmt::join(recording_.extensionCalls, ", ")));
        }
        if (untimed > 0) {
            gaps.push_back(fmt::format("{} of the commands {} no time, because the program did not wait for "
                                       "them or the driver gave none",
                                       withThousands(untimed), untimed == 1 ? "has" : "have"));
        }
    }

    ksr::FileHeader header_;
    Recording recording_;
    std::map<std::uint32_t, ProcessState> processStates_;
    std::unordered_map<std::uint32_t, QueueClock> clocks_;
    std::map<std::array<std::uint64_t, 7>, std::uint32_t> shapes_;
    std::map<std::string, std::uint32_t> functions_;
    std::set<std::string> stoppedDevices_;
    std::uint64_t launcherPid_ = 0; ///< KernelScope's, which started the program.
    bool isDamaged_ = false;
};

} // namespace

bool isRecordingFile(const std::string& path) {
    QFile file(QString::fromStdString(path));
    return file.open(QIODevice::ReadOnly) && !file.isSequential() &&
           file.read(ksr::magic.size()) == QByteArrayView(ksr::magic.data(), ksr::magic.size());
}

Recording readRecording(const std::string& path) {
    QFile file(QString::fromStdString(path));
    openForReading(file, maxRecordingBytes);
    return inFile(path, [&] { return readRecording(file); });
}

Recording readRecording(QIODevice& file) {
    return RecordingReader().read(file);
}

} // namespace kernelscope
