#include "measure/validator.hpp"

#include "measure/comparison.hpp"
#include "measure/stopwatch.hpp"

#include <cstring>

namespace kernelscope {

Validator::Validator(const Device& device) : staging_(device, pieceSize * sizeof(double)) {}

ArrayView Validator::download(const UntypedBuffer& buffer, std::uint64_t first, std::uint64_t count) const {
    const std::span<std::byte> bytes = staging_.bytes().first(count * byteSize(buffer.type()));
    if (!bytes.empty()) {
        enqueueRead(buffer, first * byteSize(buffer.type()), bytes).wait();
    }
    return {buffer.type(), bytes};
}

std::optional<std::uint64_t> Validator::firstChangedByte(const UntypedBuffer& bytes, std::uint64_t first,
                                                         std::uint64_t end, std::byte poison) const {
    for (; first < end; first += pieceSize) {
        const auto piece = download(bytes, first, std::min(pieceSize, end - first)).bytes;
        // A run of equal bytes equals itself shifted by one, and memcmp is far faster than a search.
        if (piece.front() != poison || std::memcmp(piece.data(), piece.data() + 1, piece.size() - 1) != 0) {
            const auto changed = std::ranges::find_if(piece, [&](std::byte each) { return each != poison; });
            return first + static_cast<std::uint64_t>(changed - piece.begin());
        }
    }
    return std::nullopt;
}

std::optional<std::string> Validator::strayWrite(const Execution::Memory& memory, std::uint64_t usedSize,
                                                 std::byte poison) const {
    if (!memory.guarded) {
        return std::nullopt;
    }
    const std::uint64_t width = byteSize(memory.planned.type);
    if (const auto byte = firstChangedByte(*memory.guarded, 0, guardBytes, poison)) {
        return fmt::format("the kernel wrote before the start of the {}, at index -{}", memory.planned.name,
                           divideRoundingUp(guardBytes - *byte, width));
    }
    if (const auto byte = firstChangedByte(*memory.guarded, guardBytes + (usedSize * width),
                                           memory.guarded->size(), poison)) {
        return fmt::format("the kernel wrote past the end of the {}, at index {} of {} elements",
                           memory.planned.name, (*byte - guardBytes) / width, usedSize);
    }
    return std::nullopt;
}

Verdict Validator::validate(const Execution& execution, Workload& workload, std::byte poison,
                            RunObserver& observer) const {
    execution.poison(poison);
    execution.restoreInput();
    execution.device().queue().finish();
    {
        const ObservedWait wait(observer, "a launch");
        cl::WaitForEvents(execution.enqueue());
    }

    const auto& memory = execution.memory();
    std::vector<Comparison> comparisons;
    for (const Execution::Memory& each : memory) {
        if (each.planned.isOutput()) {
            comparisons.emplace_back(each.planned.name, execution.plan().depth,
                                     !execution.device().info().hasFloatDenormals);
        }
    }
    Verdict verdict;
    workload.answer([&](const Expected& expected) {
        Comparison& comparison = comparisons.at(expected.output);
        const Stopwatch transfer;
        const ArrayView actual =
            download(memory[expected.output].buffer, comparison.comparedCount(), expected.values.size());
        verdict.downloadUs += transfer.microseconds();
        comparison.add(expected, actual);
    });

    for (const Comparison& comparison : comparisons) {
        verdict.answerSizes.push_back(comparison.comparedCount());
        if (!verdict.fault) {
            verdict.fault = comparison.mismatch();
        }
    }
    for (std::size_t index = 0; index < memory.size() && !verdict.fault; ++index) {
        const bool isOutput = index < verdict.answerSizes.size();
        verdict.fault = strayWrite(
            memory[index], isOutput ? verdict.answerSizes[index] : memory[index].planned.size, poison);
    }
    return verdict;
}

} // namespace kernelscope
