#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// The layout of a recording, which the recorder writes and KernelScope reads. The recorder is loaded into
/// other people's programs, so this header needs only the standard library.
///
/// A file is a series of chunks. The first holds the FileHeader and the command. Each of the others belongs
/// to one process, which maps it into memory, so whatever is written survives a crash. A chunk is filled with
/// Records. The files of orders and of captures consist of Records too. An order tells the recorder to
/// capture a launch, or to override the group or the source of some launches.
namespace kernelscope::ksr {

inline constexpr std::array<char, 8> magic{'K', 'S', 'R', 'E', 'C', 'O', 'R', 'D'};
/// Version 2 has added the kinds from SkippedLaunch to Checked, and the last number of a Queue and of a
/// Kernel.
inline constexpr std::uint32_t version = 2;
inline constexpr std::size_t chunkBytes = 65536;
inline constexpr std::size_t maxOrders = 256;

/// Names the folder through which KernelScope and the recorder talk. It holds the files below.
inline constexpr auto folderVariable = "KERNELSCOPE_RECORDER";
inline constexpr auto recordingName = "/recording";
inline constexpr auto ordersName = "/orders";
/// If KernelScope has put another OpenCL loader in place, this file lists the drivers, one on each line, in
/// the order in which the program's usual loader would load them.
inline constexpr auto driversName = "/drivers";
/// A link to that other loader. The loaders that it replaces have links with this name and a number from 0.
inline constexpr auto loaderName = "/loader";

/// The file that describes what an order has captured. Each memory object's bytes are beside it.
inline std::string captureName(std::size_t order) {
    return "/capture-" + std::to_string(order);
}

/// The file with the bytes of one captured memory object, from before or after the launch.
inline std::string memoryName(std::size_t order, std::size_t memory, bool isAfter) {
    return captureName(order) + '-' + std::to_string(memory) + (isAfter ? ".after" : ".before");
}

/// Each comment lists the record's numbers, and then its text after a semicolon. Times are in nanoseconds. A
/// CALL is the thread, the start and the duration. A COMMAND is a CALL, the command's number and its queue.
/// The order matters: readers test for the ranges from Launch to Unmap (commands), from Upload to Copy
/// (transfers), and from Launch to Failure (all calls).
enum class Kind : std::uint8_t {
    None,
    Word,    ///< ; one word of the command
    Folder,  ///< ; the working folder
    Process, ///< pid, the parent's pid; name. The one in the first chunk is KernelScope.
    Thread,  ///< number, tid
    /// number, compute units, whether the device has memory of its own, its position in its platform; device
    Queue,
    /// number, wave, hash of the source, hash of the options, hash of the binary if there is no source; name
    Kernel,
    Launch, ///< COMMAND, kernel, then grid and group for each dimension. A group is 0 if left to the driver.
    /// COMMAND, bytes, whether it blocks, whether the host's memory is pinned, hash of the buffer's handle
    /// and the host's address, hash of the data (or 0)
    Upload,
    Download,   ///< The same as for Upload.
    Copy,       ///< COMMAND, bytes, whether it blocks
    Fill,       ///< COMMAND, bytes
    Map,        ///< COMMAND, bytes, whether it blocks
    Unmap,      ///< COMMAND
    Allocation, ///< CALL, bytes
    Build,      ///< CALL, hash of the program, its options and its devices
    Wait,       ///< CALL
    Failure,    ///< CALL, negated error code; function
    Timing,     ///< command, start by the device's clock, duration, 1 + the time since it was queued (or 0)
    Aborted,    ///< command, negated error code
    Exit,       ///< how many records the process has written before
    Note,       ///< order, NoteKind; why it was not carried out
    /// The same as for Launch. The recorder has not asked for its time, since it only takes a sample.
    SkippedLaunch,
    /// The same as for Launch. It is timed because the program wanted its event, so it is no part of the
    /// sample.
    LaunchWithEvent,
    Extension, ///< ; an extension's function that has queued work, which is not recorded
    Checked,   ///< order, how long it took to build the override and compare it with the original

    // The orders, which tell the recorder what to capture or override. A Match starts each, and a number of 0
    // in it matches anything.
    Match = 64, ///< grid x, y, z, hash of the source, hash of the options; kernel
    OnDevice,   ///< ; device
    OnHeader,   ///< hash of its bytes; its path, or the name under which clCompileProgram got it
    OnArgument, ///< index; the bytes that it must have
    Capture,    ///< which of the matching launches, from 1
    UseGrid,    ///< dimensions, x, y, z
    UseGroup,   ///< x, y, z
    /// ; text. An Options record follows. Several sources are compiled apart, and then linked.
    UseSource,
    UseKernel, ///< ; the name of the kernel in the new source
    AddProgramsOptions,
    /// One for each parameter of the new kernel: 1 + the index of the program's argument that it gets. Or
    /// else 0 and a size; the bytes, which are empty for local memory.
    UseArgument,
    /// Says how to compare some of the numbers in a memory object: 1 + the index of its argument, NumberKind,
    /// size, offset and stride in bytes, and the bits of the relative and the absolute tolerance as doubles.
    /// With a 0 in place of the argument, it is for any buffer that the driver reports to hold such numbers.
    Compare,
    Prints,    ///< The new source or one of its headers mentions printf.
    Unchecked, ///< The override is meant to change the results.

    // What was captured, along with Folder and OnDevice.
    Shape = 96, ///< dimensions, then grid, group and offset for each
    Program,    ///< hash of the source, hash of the options
    Source,     ///< ; text. Each compilation unit has one, followed by its Options and Headers.
    Options,    ///< ; text
    Header,     ///< length of the name; name and text
    Memory,     ///< object type, channel order, channel type, width, height, depth
    Argument,   ///< ArgumentKind, and its numbers; its bytes
    Refusal,    ///< ; why the launch cannot be captured
};

/// What a kernel's argument is. The comments list the numbers that follow the kind in an Argument record.
enum class ArgumentKind : std::uint8_t {
    Unset,
    Value,
    Empty,   ///< Local memory or a null pointer. It has the size.
    Memory,  ///< It has the memory object's number, and the offset in bytes.
    Sampler, ///< It has the addressing mode, the filter mode, and whether coordinates are normalised.
    Shared,  ///< A pointer into shared virtual memory.
    Pipe,
    Queue,
    Foreign ///< An object that an extension has made, or any value that one has set.
};

enum class NoteKind : std::uint8_t {
    Failed,
    OtherResults,     ///< A check has found a difference.
    OtherResultsLate, ///< The same, after earlier launches were changed without a check.
    NoMatch           ///< The launch is of the order's kernel, but not one that the order is for.
};

enum class NumberKind : std::uint8_t { Signed, Unsigned, Float };

/// What the recorder writes down.
enum class Mode : std::uint32_t { // NOLINT(performance-enum-size): it has four bytes in the file
    OnlyOrders,                   ///< It records no calls, and is only there to carry out orders.
    TimesAll,
    Samples ///< Where launches are tiny and follow each other closely, it times only some of them.
};

/// A timed launch stands in for the skipped ones before it that have the same kernel, queue and size class.
inline std::uint32_t sizeClassOf(std::uint64_t workItems) {
    return static_cast<std::uint32_t>(std::bit_width(workItems));
}

struct FileHeader {
    std::array<char, 8> mark = magic;
    std::uint32_t formatVersion = version;
    Mode mode = Mode::Samples;
    std::uint64_t startNs = 0; ///< By clockNs(). All other times count from here.

    // Written when the program has ended.
    std::uint64_t wallNs = 0;
    std::uint32_t exitCode = 0;
    std::uint32_t signal = 0;
    std::uint64_t seal = 0; ///< Equals rightSeal() once the three members above are valid.

    // The recorded processes change these atomically.
    std::uint32_t chunks = 1;
    std::uint32_t processes = 0;
    std::uint32_t writeError = 0; ///< The errno that stopped the recording.
    /// Whether child processes have outlived the program. KernelScope itself sets this member.
    std::uint32_t hasLeftChildren = 0;
    /// For each order, the launches that have matched it, if it is a capture, or else that it has changed.
    std::array<std::uint32_t, maxOrders> matches{};

    /// A checksum of how the program ended. It differs from `seal` while the end has not been written.
    [[nodiscard]] std::uint64_t rightSeal() const {
        // The 1 keeps a new header, in which all four members are 0, from looking sealed.
        return (wallNs * 31) + (std::uint64_t{exitCode} << 8U) + signal + 1;
    }
};

struct ChunkHeader {
    std::uint32_t process = 0; ///< Counted from 1.
    std::uint32_t inverse = 0; ///< ~process, to detect damage.
};

inline std::uint64_t clockNs() {
    return static_cast<std::uint64_t>(
        std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

/// FNV-1a. Overrides files store it, so it must stay as it is.
inline std::uint32_t hashOf(std::string_view bytes, std::uint32_t hash = 2166136261U) {
    for (const char byte : bytes) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
    }
    return hash;
}

/// One entry of a file. It is encoded as:
///  - its kind;
///  - a byte with the count of its numbers, and with the bit `hasText` if it has a text;
///  - the numbers, without any zeros at their end;
///  - the text's length and the text, unless that is empty;
///  - two bytes of a checksum.
/// Each number takes seven bits a byte, the lowest first. All its bytes but the last have the bit
/// `continues`.
struct Record {
    Kind kind = Kind::None;
    /// A Launch with three dimensions needs all twelve.
    std::array<std::uint64_t, 12> numbers{};
    std::string_view text;

    /// An upper bound for the encoded size. A number takes at most ten bytes, and the text's length is one
    /// more number. The kind, the count and the checksum take four bytes.
    [[nodiscard]] std::size_t mostBytes() const { return 4 + (10 * (numbers.size() + 1)) + text.size(); }

    /// `out` must have room for mostBytes(). Returns the end of what was written.
    char* encode(char* out) const {
        char* next = out;
        const auto put = [&next](std::uint64_t number) {
            for (; number >= continues; number >>= 7U) {
                *next++ = static_cast<char>(number | continues);
            }
            *next++ = static_cast<char>(number);
        };
        std::size_t count = numbers.size();
        while (count > 0 && numbers[count - 1] == 0) {
            --count;
        }
        put(static_cast<std::uint8_t>(kind));
        put(text.empty() ? count : (count | hasText));
        for (std::size_t index = 0; index < count; ++index) {
            put(numbers[index]);
        }
        if (!text.empty()) {
            put(text.size());
            next = std::ranges::copy(text, next).out;
        }
        return std::ranges::copy(checksumOf({out, next}), next).out;
    }

    [[nodiscard]] std::string encoded() const {
        std::string bytes(mostBytes(), '\0');
        bytes.resize(static_cast<std::size_t>(encode(bytes.data()) - bytes.data()));
        return bytes;
    }

    /// Decodes the record at the front of `bytes`, and moves `bytes` past it. Returns nothing, and leaves
    /// `bytes` alone, if there is no record or it is cut or damaged. The record's text points into the same
    /// memory.
    static std::optional<Record> take(std::string_view& bytes) {
        std::size_t at = 0;
        Record record{static_cast<Kind>(readNumber(bytes, at))};
        const std::uint64_t contents = readNumber(bytes, at);
        const std::uint64_t count = contents & ~hasText;
        if (record.kind == Kind::None || count > record.numbers.size()) {
            return std::nullopt;
        }
        for (std::size_t index = 0; index < count; ++index) {
            record.numbers[index] = readNumber(bytes, at);
        }
        std::uint64_t length = 0;
        if ((contents & hasText) != 0) {
            length = readNumber(bytes, at);
        }
        const bool isCut = length > bytes.size() || at + length + 2 > bytes.size();
        if (isCut ||
            !std::ranges::equal(checksumOf(bytes.substr(0, at + length)), bytes.substr(at + length, 2))) {
            return std::nullopt;
        }
        record.text = bytes.substr(at, length);
        bytes.remove_prefix(at + length + 2);
        return record;
    }

    static constexpr unsigned continues = 0x80;
    /// This bit lies above the largest count of numbers, so the two fit into one byte.
    static constexpr std::uint64_t hasText = 0x10;

    /// Reads the number at `at`, and moves `at` past it. Bytes beyond the end count as zero.
    static std::uint64_t readNumber(std::string_view bytes, std::size_t& at) {
        std::uint64_t number = 0;
        for (unsigned shift = 0; shift < 64; shift += 7) {
            unsigned byte = 0;
            if (at < bytes.size()) {
                byte = static_cast<unsigned char>(bytes[at]);
            }
            ++at;
            number |= std::uint64_t{byte & ~continues} << shift;
            if ((byte & continues) == 0) {
                break;
            }
        }
        return number;
    }

    static std::array<char, 2> checksumOf(std::string_view bytes) {
        const std::uint32_t hash = hashOf(bytes);
        return {static_cast<char>(hash), static_cast<char>(hash >> 16U)};
    }
};

} // namespace kernelscope::ksr
