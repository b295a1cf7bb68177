#include "exercises/failing_case.hpp"

#include "exercises/exercise_jobs.hpp"

#include <cmath>

namespace kernelscope {
namespace {

constexpr std::uint64_t mostInARow = 16;
constexpr std::uint64_t longestMatrixSide = 6;

/// The elements of an array to show, and how many of them make a row.
struct Excerpt {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::uint64_t columns = 1;
};

/// All of a small matrix, and otherwise one row of elements around `centre`.
Excerpt excerptOf(const UserBuffer& buffer, std::uint64_t centre) {
    if (buffer.shape.size() == 2 && std::ranges::max(buffer.shape) <= longestMatrixSide) {
        return {0, buffer.count(), buffer.shape.back()};
    }
    const std::uint64_t count = std::min(buffer.count(), mostInARow);
    const std::uint64_t first = std::min(centre - std::min(centre, count / 2), buffer.count() - count);
    return {first, count, count};
}

FailingCase::Array arrayOf(std::string title, const UserBuffer& buffer, const Excerpt& excerpt,
                           const std::function<FailingCase::Value(std::uint64_t)>& valueAt) {
    FailingCase::Array array{.title = std::move(title),
                             .isCutShort = excerpt.first + excerpt.count < buffer.count()};
    if (excerpt.first > 0) {
        array.title += fmt::format(", from {}", excerpt.first);
    }
    for (std::uint64_t place = 0; place < excerpt.count; ++place) {
        if (place % excerpt.columns == 0) {
            array.rows.emplace_back();
        }
        array.rows.back().push_back(valueAt(excerpt.first + place));
    }
    return array;
}

std::string numberText(double number) {
    constexpr double largestExact = 0x1p53;
    if (number == std::floor(number) && std::abs(number) < largestExact) {
        return fmt::format("{:.0f}", number);
    }
    return fmt::format("{:.7g}", number);
}

} // namespace

FailingCase failingCaseOf(const Job& job, const MismatchMap& map) {
    const UserWorkload& workload = job.user();
    FailingCase failing{.sizes = describeSizes(job)};
    // The map calls its output by the buffer's title.
    const auto output = std::ranges::find(workload.buffers, map.output, &UserBuffer::title);
    if (output == workload.buffers.end() || map.marks.empty()) {
        return failing;
    }
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        const UserBuffer& buffer = workload.buffers[index];
        const auto& values = workload.arrays[index].values;
        if (!values || buffer.type == ElementType::F16 || values->size() < buffer.count()) {
            continue;
        }
        // An input as long as the output is shown at the same elements.
        const std::uint64_t centre = buffer.count() == output->count() ? map.firstWrong() : 0;
        const auto valueAt = [&](std::uint64_t element) {
            return FailingCase::Value{values->view().visit(
                [&](auto all) { return numberText(static_cast<double>(all[element])); })};
        };
        failing.arrays.push_back(arrayOf(buffer.firstName, buffer, excerptOf(buffer, centre), valueAt));
    }
    // The map holds only a window of the output.
    const auto placeInMap = [&](std::uint64_t element) -> std::optional<std::size_t> {
        if (element < map.windowFirst || element - map.windowFirst >= map.marks.size()) {
            return std::nullopt;
        }
        return element - map.windowFirst;
    };
    const auto expectedAt = [&](std::uint64_t element) -> FailingCase::Value {
        if (const auto place = placeInMap(element)) {
            return {numberText(map.expected[*place])};
        }
        return {"…"};
    };
    const auto actualAt = [&](std::uint64_t element) -> FailingCase::Value {
        const auto place = placeInMap(element);
        if (!place) {
            return {"…"};
        }
        if (map.marks[*place] == MismatchMap::missing) {
            return {"?", /*isWrong=*/true};
        }
        return {numberText(map.actual[*place]), map.marks[*place] != MismatchMap::right};
    };
    const Excerpt excerpt = excerptOf(*output, map.firstWrong());
    failing.arrays.push_back(arrayOf("expected " + output->name, *output, excerpt, expectedAt));
    failing.arrays.push_back(arrayOf("your " + output->name, *output, excerpt, actualAt));
    return failing;
}

std::string FailingCase::text() const {
    std::size_t titleWidth = 0;
    std::size_t valueWidth = 0;
    for (const Array& array : arrays) {
        titleWidth = std::max(titleWidth, array.title.size());
        for (const std::vector<Value>& row : array.rows) {
            for (const Value& value : row) {
                valueWidth = std::max(valueWidth, value.text.size());
            }
        }
    }
    std::string text;
    for (const Array& array : arrays) {
        std::string title = array.title;
        for (const std::vector<Value>& row : array.rows) {
            text += fmt::format("  {:<{}} ", std::exchange(title, ""), titleWidth);
            for (const Value& value : row) {
                if (value.isWrong) {
                    text += fmt::format("{:>{}}]", '[' + value.text, valueWidth + 1);
                } else {
                    text += fmt::format(" {:>{}} ", value.text, valueWidth);
                }
            }
            text += array.isCutShort ? "…\n" : "\n";
        }
    }
    return text;
}

} // namespace kernelscope
