// An "axis" is the name of a size or a parameter. A LocatedText is a value's text with its line in the file,
// and `{&text, 1}` passes a single one where mentions() takes a list.
#include "jobs/file/job_file.hpp"

#include "base/language.hpp"
#include "base/tokens.hpp"

namespace kernelscope {
namespace {

bool argumentMentions(const JobArgument& argument, const std::string& name) {
    return mentions({&argument.offset, 1}, name) ||
           std::ranges::any_of(argument.fields, [&](const JobArgument::Field& field) {
               return field.type.text == name || mentions(field.values, name);
           });
}

} // namespace

bool mentions(std::span<const LocatedText> expressions, std::string_view name) {
    return std::ranges::any_of(expressions, [&](LocatedText expression) {
        std::ranges::replace(expression.text, '/', ' '); // In an expression, // starts no comment.
        return std::ranges::count(tokensOf(expression.text), name) > 0;
    });
}

JobArgument JobArgument::ofText(Kind kind, std::string text, std::uint64_t line) {
    return {kind, line, std::move(text)};
}

JobArgument JobArgument::ofValues(Kind kind, std::vector<LocatedText> values, LocatedText type,
                                  std::uint64_t line) {
    JobArgument argument{kind, line};
    argument.fields.push_back({std::move(type), std::move(values)});
    return argument;
}

std::string JobFile::referenceFile() const {
    const std::size_t colon = reference.text.rfind(':');
    if (colon == std::string::npos) {
        return "";
    }
    return reference.text.substr(0, colon);
}

bool JobFile::hasPythonReference() const {
    return !referenceFile().empty() && !hasSourceEnding(referenceFile());
}

bool JobFile::validatesOutput() const {
    return reference.isGiven() || verify.isGiven() ||
           std::ranges::any_of(buffers, [](const JobBuffer& buffer) { return buffer.expect.isGiven(); });
}

std::optional<std::size_t> JobFile::findBuffer(std::string_view buffer) const {
    const auto found = std::ranges::find(buffers, buffer, &JobBuffer::name);
    if (found == buffers.end()) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(found - buffers.begin());
}

const JobLoop* JobFile::loopAt(std::size_t launch) const {
    const auto found = std::ranges::find(loops, launch, &JobLoop::firstLaunch);
    if (found == loops.end()) {
        return nullptr;
    }
    return &*found;
}

bool JobFile::shapesABuffer(const std::string& axis, bool countsScratch) const {
    return std::ranges::any_of(buffers, [&](const JobBuffer& buffer) {
        if (buffer.role == BufferRole::Scratch && !buffer.isFilled() && !countsScratch) {
            return false;
        }
        return buffer.type.text == axis || mentions(buffer.shape, axis) || mentions(buffer.range, axis);
    });
}

bool JobFile::shapesTheProblem(const std::string& axis) const {
    const auto countsRounds = [&](const JobLoop& loop) { return mentions({&loop.repeat, 1}, axis); };
    const auto shapesArgument = [&](const JobArgument& argument) {
        return argument.kind != JobArgument::Kind::Local && argumentMentions(argument, axis);
    };
    return shapesABuffer(axis) || std::ranges::any_of(loops, countsRounds) ||
           std::ranges::any_of(launches, [&](const JobLaunch& launch) {
               return mentions({&launch.repeat, 1}, axis) || mentions(launch.offset, axis) ||
                      std::ranges::any_of(launch.arguments, shapesArgument);
           });
}

bool JobFile::uses(const std::string& axis) const {
    const auto shapesLaunch = [&](const JobLaunch& launch) {
        return mentions(launch.grid, axis) || mentions(launch.group, axis) ||
               std::ranges::any_of(launch.arguments,
                                   [&](const JobArgument& each) { return argumentMentions(each, axis); });
    };
    return shapesTheProblem(axis) || std::ranges::any_of(launches, shapesLaunch) ||
           mentions(std::array{bytes, flops}, axis) || mentions(constraints, axis) ||
           mentions(referenceGrid, axis) || mentions(referenceGroup, axis);
}

} // namespace kernelscope
