// Judges one run, in two parts. compareWithAnswer() compares the outputs with the pieces of the right answer,
// which the JobData hands over. firstStrayWrite() looks for writes into the guards. judgeRun(), at the end,
// combines the two.

#include "measure/validator.hpp"

#include "base/system.hpp"
#include "measure/columns.hpp"
#include "measure/comparison.hpp"
#include "measure/stopwatch.hpp"

#include <cstring>

namespace kernelscope {
namespace {

/// The first byte from `first` to `end` of a guarded buffer that no longer holds its garbage. The offsets
/// count from the start of the leading guard.
std::optional<std::uint64_t> firstChangedByte(Trial& trial, std::size_t buffer, std::uint64_t first,
                                              std::uint64_t end, Garbage garbage) {
    const ElementType type = trial.plan().buffers[buffer].type;
    // The guards of some buffers, such as all those of a user's job, hold a pattern and not one repeated
    // byte. Such a buffer has no unused end, so the range is one whole guard. Both guards hold the pattern
    // from its first byte on.
    if (trial.plan().hasGuardPattern(buffer)) {
        const auto guard = trial.read(buffer, first, end - first);
        const auto pattern = guardPatternOf(buffer, type, garbage);
        if (std::memcmp(guard.data(), pattern.data(), guard.size()) == 0) {
            return std::nullopt;
        }
        const auto changed = std::ranges::mismatch(guard, pattern).in1;
        return first + static_cast<std::uint64_t>(changed - guard.begin());
    }
    constexpr std::uint64_t step = 4 * MiB;
    const std::byte garbageValue = garbageByte(garbage, type);
    for (; first < end; first += step) {
        const auto piece = trial.read(buffer, first, std::min(step, end - first));
        // All bytes are equal if the piece equals itself shifted by one. memcmp is far faster than a search.
        if (piece.front() != garbageValue ||
            std::memcmp(piece.data(), piece.data() + 1, piece.size() - 1) != 0) {
            const auto changed =
                std::ranges::find_if(piece, [&](std::byte each) { return each != garbageValue; });
            return first + static_cast<std::uint64_t>(changed - piece.begin());
        }
    }
    return std::nullopt;
}

/// Describes a write into the buffer's guards, or into its unused end after `usedBytes`, if there was one.
std::optional<std::string> strayWrite(Trial& trial, std::size_t buffer, std::uint64_t usedBytes,
                                      Garbage garbage) {
    const PlannedBuffer& planned = trial.plan().buffers[buffer];
    const std::uint64_t width = byteSize(planned.type);
    if (const auto byte = firstChangedByte(trial, buffer, 0, guardBytes, garbage)) {
        return fmt::format("the kernel wrote before the start of the {}, at index -{}", planned.name,
                           divideRoundingUp(guardBytes - *byte, width));
    }
    if (const auto byte =
            firstChangedByte(trial, buffer, guardBytes + usedBytes, guardedBytes(planned), garbage)) {
        return fmt::format("the kernel wrote past the end of the {}, at index {} of {} elements",
                           planned.name, (*byte - guardBytes) / width, usedBytes / width);
    }
    return std::nullopt;
}

/// The comparisons of one buffer: one for each of its columns. A column is one field of all its structs, or
/// the whole buffer if that holds plain numbers.
class BufferComparison {
public:
    BufferComparison(const LaunchPlan& plan, std::size_t index, Garbage garbage, Leeway leeway,
                     const DeviceInfo& device)
        : index_(index), columns_(plan.buffers[index].columns()) {
        const PlannedBuffer& buffer = plan.buffers[index];
        for (BufferColumn& column : columns_) {
            // The leeway widens the tolerance for long sums and for inputs with large values.
            column.tolerance = leeway.widen(column.tolerance, column.type);
            // Only the plan of a job file's kernel owns its whole outputs, and only such a job can set a
            // tolerance. `isUnordered` and `groupSpan` describe the first output alone.
            const Comparison::Rules rules{.depth = plan.depth,
                                          .flushesDenormals = !device.hasFloatDenormals,
                                          .allowsAnyOrder = plan.isUnordered && index == 0,
                                          .tolerance = column.tolerance,
                                          .ignoresNotFinite = leeway.inputs != InputSet::Timed,
                                          .offersTolerance = plan.ownsWholeOutputs};
            const std::uint64_t groupSpan = index == 0 ? plan.groupSpan : 0;
            comparisons_.emplace_back(buffer, column, rules, garbageByte(garbage, buffer.type), groupSpan);
        }
    }

    /// Compares the next piece of the buffer: on the device if possible, and otherwise after a download.
    /// Returns the microseconds that the download took.
    double add(Trial& trial, const Expected& expected) {
        const std::uint64_t count = expected.values.size();
        const std::uint64_t first = comparedCount_;
        comparedCount_ += count;
        const bool hasFields = !columns_.front().field.empty();
        Tolerance toleranceOnDevice; // The device knows nothing of fields, so structs must be exactly equal.
        if (!hasFields) {
            toleranceOnDevice = columns_.front().tolerance;
        }
        if (trial.surelyHolds(index_, first, expected.values, toleranceOnDevice, expected.scales)) {
            skip(expected);
            return 0;
        }
        const Stopwatch transfer;
        const ArrayView actual = download(trial, index_, first, count);
        const double microseconds = transfer.microseconds();
        if (!hasFields) {
            comparisons_.front().add(expected, actual);
        } else if (haveSameBytes(expected.values, actual)) {
            skip(expected);
        } else {
            addFields(expected, actual);
        }
        return microseconds;
    }

    [[nodiscard]] std::uint64_t comparedCount() const { return comparedCount_; }
    [[nodiscard]] const std::vector<Comparison>& comparisons() const { return comparisons_; }

private:
    /// Counts a piece that is known to be right as compared.
    void skip(const Expected& expected) {
        for (Comparison& comparison : comparisons_) {
            comparison.skip(expected.values.bytes.size() / columns_.front().stride);
        }
    }

    /// Compares a piece of a buffer of structs, one field at a time.
    void addFields(const Expected& expected, ArrayView actual) {
        for (std::size_t field = 0; field < columns_.size(); ++field) {
            const ColumnView right(expected.values, columns_[field]);
            std::vector<float> scales;
            if (!expected.scales.empty()) {
                for (std::uint64_t row = 0; row < right.size(); ++row) {
                    scales.push_back(expected.scales[right.elementOf(row)]);
                }
            }
            comparisons_[field].add({.values = right.gathered().view(), .scales = scales},
                                    ColumnView(actual, columns_[field]).gathered().view());
        }
    }

    std::size_t index_;
    std::vector<BufferColumn> columns_;
    std::vector<Comparison> comparisons_;
    std::uint64_t comparedCount_ = 0;
};

/// Describes the first write outside any buffer, or past the end of an output's answer, if there was one.
std::optional<std::string> firstStrayWrite(Trial& trial, std::span<const std::uint64_t> answerBytes,
                                           Garbage garbage) {
    for (std::size_t index = 0; index < trial.plan().buffers.size(); ++index) {
        const PlannedBuffer& buffer = trial.plan().buffers[index];
        if (!buffer.isGuarded()) {
            continue;
        }
        // `answerBytes` has only the outputs, but those come first among the buffers, so the index fits.
        const std::uint64_t usedBytes = buffer.isOutput() ? answerBytes[index] : buffer.bytes();
        if (auto fault = strayWrite(trial, index, usedBytes, garbage)) {
            return fault;
        }
    }
    return std::nullopt;
}

/// Compares the outputs with the answer, and ignores the guards.
Verdict compareWithAnswer(Trial& trial, JobData& data, StartState state, const DeviceInfo& device) {
    const LaunchPlan& plan = trial.plan();
    std::vector<BufferComparison> buffers;
    buffers.reserve(plan.buffers.size());
    for (std::size_t index = 0; index < plan.buffers.size(); ++index) {
        buffers.emplace_back(plan, index, state.garbage, data.leewayOf(state.inputs), device);
    }
    // If the answer itself is unusable, that is the fault to report, whatever the comparisons find.
    Verdict verdict{data.flawOfAnswer()};
    data.giveAnswer(state, [&](const Expected& expected) {
        verdict.downloadUs += buffers.at(expected.output).add(trial, expected);
    });

    // Collect the size of each output's answer, the first mismatch, and whether rounding might explain all.
    bool differsOnlyInFloats = !verdict.fault;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        const PlannedBuffer& buffer = plan.buffers[index];
        // A user's kernel may write anywhere in an output. A built-in one must stop where its answer ends.
        if (buffer.isOutput() && plan.ownsWholeOutputs) {
            verdict.answerBytes.push_back(buffer.bytes());
        } else if (buffer.isOutput()) {
            verdict.answerBytes.push_back(buffers[index].comparedCount() * byteSize(buffer.type));
        }
        for (const Comparison& comparison : buffers[index].comparisons()) {
            if (!comparison.mayBeRounding()) {
                differsOnlyInFloats = false;
            }
            if (!verdict.fault) {
                verdict.fault = comparison.mismatch();
                verdict.map = comparison.map();
            }
        }
    }
    verdict.mayBeRounding = verdict.fault && differsOnlyInFloats;
    return verdict;
}

/// Compares the outputs with the answer, and looks for writes outside the buffers.
Verdict judgeOnce(Trial& trial, JobData& data, StartState state, const DeviceInfo& device) {
    Verdict verdict = compareWithAnswer(trial, data, state, device);
    if (!verdict.fault) {
        verdict.fault = firstStrayWrite(trial, verdict.answerBytes, state.garbage);
    } else if (verdict.mayBeRounding) {
        // A kernel that also writes out of bounds is wrong, however its floats are rounded.
        verdict.mayBeRounding = !firstStrayWrite(trial, verdict.answerBytes, state.garbage);
    }
    return verdict;
}

} // namespace

ArrayView download(Trial& trial, std::size_t buffer, std::uint64_t first, std::uint64_t count) {
    const ElementType type = trial.plan().buffers.at(buffer).type;
    return {type, trial.read(buffer, guardBytes + (first * byteSize(type)), count * byteSize(type))};
}

bool matchesAnswer(Trial& trial, JobData& data, StartState state, const DeviceInfo& device) {
    return !compareWithAnswer(trial, data, state, device).fault;
}

bool holds(Trial& trial, std::size_t buffer, ArrayView values) {
    // This compares on the device, if the values are kept there. False does not mean that they differ.
    if (trial.surelyHolds(buffer, /*first=*/0, values, Tolerance{}, /*scales=*/{})) {
        return true;
    }
    for (std::uint64_t first = 0; first < values.size(); first += pieceSize) {
        const ArrayView piece = values.slice(first, std::min(pieceSize, values.size() - first));
        if (!haveSameBytes(piece, download(trial, buffer, first, piece.size()))) {
            return false;
        }
    }
    return true;
}

HostArray downloadWhole(Trial& trial, std::size_t buffer, std::uint64_t most) {
    const PlannedBuffer& planned = trial.plan().buffers[buffer];
    HostArray values(planned.type, std::min(planned.size, most));
    preferHugePages(values.bytes());
    for (std::uint64_t first = 0; first < values.size(); first += pieceSize) {
        copyOnAllCores(download(trial, buffer, first, std::min(pieceSize, values.size() - first)).bytes,
                       values.bytes().subspan(first * byteSize(planned.type)));
    }
    return values;
}

Verdict judgeRun(Trial& trial, JobData& data, StartState state, const DeviceInfo& device,
                 RunObserver& observer) {
    Verdict verdict = judgeOnce(trial, data, state, device);
    // allowForRounding() launches the kernel on changed inputs to learn how much error each element may have.
    if (verdict.mayBeRounding && data.allowForRounding(trial, state, observer)) {
        verdict = judgeOnce(trial, data, state, device);
    }
    // Read a wrong output a second time, so that a faulty transfer is not blamed on the kernel.
    if (verdict.fault && judgeOnce(trial, data, state, device).fault != verdict.fault) {
        throw DeviceFailure(
            "two reads of the same device memory gave different bytes; the driver, the bus or "
            "the memory is at fault");
    }
    return verdict;
}

} // namespace kernelscope
