#include "measure/validator.hpp"

#include "measure/comparison.hpp"
#include "measure/guard_pattern.hpp"
#include "measure/stopwatch.hpp"

#include <cstring>

namespace kernelscope {
namespace {

std::optional<std::uint64_t> firstChangedByte(Trial& trial, std::size_t buffer, std::uint64_t first,
                                              std::uint64_t end, std::byte poison) {
    if (trial.plan().ownsWholeOutputs) {
        const auto guard = trial.read(buffer, first, end - first);
        const auto pattern = guardPatternOf(buffer, poison);
        return std::memcmp(guard.data(), pattern.data(), guard.size()) == 0
                   ? std::nullopt
                   : std::optional(first + static_cast<std::uint64_t>(
                                               std::ranges::mismatch(guard, pattern).in1 - guard.begin()));
    }
    constexpr std::uint64_t step = 4 * MiB;
    for (; first < end; first += step) {
        const auto piece = trial.read(buffer, first, std::min(step, end - first));
        // All bytes are equal if the piece equals itself shifted by one. memcmp is far faster than a search.
        if (piece.front() != poison || std::memcmp(piece.data(), piece.data() + 1, piece.size() - 1) != 0) {
            const auto changed = std::ranges::find_if(piece, [&](std::byte each) { return each != poison; });
            return first + static_cast<std::uint64_t>(changed - piece.begin());
        }
    }
    return std::nullopt;
}

std::optional<std::string> strayWrite(Trial& trial, std::size_t buffer, std::uint64_t usedBytes,
                                      std::byte poison) {
    const PlannedBuffer& planned = trial.plan().buffers[buffer];
    const std::uint64_t width = byteSize(planned.type);
    if (const auto byte = firstChangedByte(trial, buffer, 0, guardBytes, poison)) {
        return fmt::format("the kernel wrote before the start of the {}, at index -{}", planned.name,
                           divideRoundingUp(guardBytes - *byte, width));
    }
    if (const auto byte =
            firstChangedByte(trial, buffer, guardBytes + usedBytes, guardedBytes(planned), poison)) {
        return fmt::format("the kernel wrote past the end of the {}, at index {} of {} elements",
                           planned.name, (*byte - guardBytes) / width, usedBytes / width);
    }
    return std::nullopt;
}

Verdict judge(Trial& trial, JobData& data, std::byte poison, const DeviceInfo& device) {
    const LaunchPlan& plan = trial.plan();
    std::vector<Comparison> comparisons;
    for (const PlannedBuffer& buffer : plan.buffers) {
        const Comparison::Rules rules{plan.depth, !device.hasFloatDenormals,
                                      plan.isUnordered && comparisons.empty(), buffer.tolerance};
        comparisons.emplace_back(buffer, rules, poison, comparisons.empty() ? plan.groupSpan : 0);
    }
    Verdict verdict{data.flawOfAnswer()};
    data.giveAnswer(poison, [&](const Expected& expected) {
        Comparison& comparison = comparisons.at(expected.output);
        if (trial.surelyHolds(expected.output, comparison.comparedCount(), expected.values,
                              plan.buffers[expected.output].tolerance)) {
            return comparison.skip(expected.values.size());
        }
        const Stopwatch transfer;
        const ArrayView actual =
            download(trial, expected.output, comparison.comparedCount(), expected.values.size());
        verdict.downloadUs += transfer.microseconds();
        comparison.add(expected, actual);
    });

    for (std::size_t output = 0; output < comparisons.size(); ++output) {
        const PlannedBuffer& buffer = plan.buffers[output];
        if (buffer.isOutput()) {
            verdict.answerBytes.push_back(plan.ownsWholeOutputs
                                              ? buffer.bytes()
                                              : comparisons[output].comparedCount() * byteSize(buffer.type));
        }
        verdict.map = verdict.fault ? verdict.map : comparisons[output].map();
        verdict.fault = verdict.fault ? verdict.fault : comparisons[output].mismatch();
    }
    for (std::size_t index = 0; index < plan.buffers.size() && !verdict.fault; ++index) {
        if (const PlannedBuffer& buffer = plan.buffers[index]; buffer.isGuarded()) {
            verdict.fault = strayWrite(
                trial, index, buffer.isOutput() ? verdict.answerBytes[index] : buffer.bytes(), poison);
        }
    }
    return verdict;
}

} // namespace

ArrayView download(Trial& trial, std::size_t output, std::uint64_t first, std::uint64_t count) {
    const ElementType type = trial.plan().buffers.at(output).type;
    return {type, trial.read(output, guardBytes + (first * byteSize(type)), count * byteSize(type))};
}

bool holds(Trial& trial, std::size_t buffer, ArrayView values) {
    if (trial.surelyHolds(buffer, 0, values, {})) {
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

Verdict validate(Trial& trial, JobData& data, std::byte poison, const DeviceInfo& device,
                 RunObserver& observer) {
    trial.poison(poison);
    {
        const ObservedWait wait(observer, "a launch");
        trial.run();
    }
    observer.firstLaunchEnded();
    data.noticeWrites(trial);
    return judgeRun(trial, data, poison, device);
}

Verdict judgeRun(Trial& trial, JobData& data, std::byte poison, const DeviceInfo& device) {
    Verdict verdict = judge(trial, data, poison, device);
    if (verdict.fault && judge(trial, data, poison, device).fault != verdict.fault) {
        throw DeviceFailure(
            "two reads of the same device memory gave different bytes; the driver, the bus or "
            "the memory is at fault");
    }
    return verdict;
}

} // namespace kernelscope
