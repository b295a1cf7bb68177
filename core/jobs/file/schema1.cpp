// Schema 1 has one launch, and describes each buffer where it is passed.
#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/file/schemas.hpp"

namespace kernelscope {
namespace {

using namespace tomlKeys;

JobArgument addBufferOfArgument(const Keys& keys, std::uint64_t line, std::size_t index, JobFile& job) {
    const std::string given = keys.one("name").text;
    const bool isFree = isIdentifier(given) && given != mainSizeName && !job.findBuffer(given) &&
                        std::ranges::count(job.parameters, given, &JobAxis::name) == 0;
    JobBuffer buffer{.name = isFree ? given : fmt::format("argument {}", index + 1),
                     .title = fmt::format("buffer of argument {}{} on line {}", index + 1,
                                          given.empty() ? "" : " (" + given + ")", line),
                     .line = line,
                     .seedOffset = index};
    buffer.role =
        keys.flag("output") || keys.one("expect").isGiven() ? BufferRole::Output : BufferRole::Input;
    buffer.type = keys.one("type");
    buffer.shape.assign(keys.one("count").isGiven() ? 1 : 0, keys.one("count"));
    readContents(keys, buffer);
    job.buffers.push_back(buffer);
    return JobArgument::ofText(JobArgument::Kind::Buffer, buffer.name, line);
}

JobArgument addArgument(const toml::node& node, std::size_t index, JobFile& job) {
    const Keys keys(node, "an argument",
                    {"name", "type", "value", "count", "data", "range", "file", "output", "expect", "local"});
    const std::uint64_t line = lineOf(node);
    const LocatedText type = keys.one("type");
    const LocatedText value = keys.one("value");
    const LocatedText count = keys.one("count");
    if (value.isGiven()) {
        forbidKeys(keys, "an argument with a value",
                   {"count", "data", "range", "file", "output", "expect", "local"});
    } else if (!count.isGiven() && !keys.one("file").isGiven() && !keys.one("expect").isGiven()) {
        refuse(line, "the argument needs a value or a count");
    }
    onLine(std::max(type.line, line), [&] { return parseEnum<ElementType>(type.text); });
    if (value.isGiven()) {
        return JobArgument::ofValues(JobArgument::Kind::Numbers, {value}, type, line);
    }
    if (keys.flag("local")) {
        forbidKeys(keys, "local memory", {"data", "range", "file", "output", "expect"});
        return JobArgument::ofValues(JobArgument::Kind::Local, {count}, type, line);
    }
    return addBufferOfArgument(keys, line, index, job);
}

void readSize(const std::vector<LocatedText>& entries, JobFile& job) {
    const std::string text = joined(entries, ",");
    if (text.empty() || lowerCase(text) == "auto") {
        return;
    }
    const std::vector<std::uint64_t> counts = onLine(entries.front().line, [&] { return parseCounts(text); });
    for (const std::uint64_t count : counts) {
        if (count == 0 || count > maxElements) {
            refuse(entries.front().line, "{} is outside the limit of 1 to {}", formatCount(count),
                   formatCount(maxElements));
        }
    }
    job.sizes = {mainSizeOf(counts)};
}

} // namespace

void readSchema1(const Keys& keys, JobFile& job) {
    job.sources = {keys.one("source")};
    readSize(keys.list("size"), job);
    JobLaunch& launch = job.launches.emplace_back();
    launch.kernel = keys.one("kernel");
    launch.grid = keys.list("grid", 3);
    launch.group = keys.list("group", 3);
    for (const toml::node* argument : keys.tables("arguments")) {
        if (job.buffers.size() > maxJobBuffers) {
            refuse(lineOf(*argument), "the limit is {} buffers", maxJobBuffers);
        }
        launch.arguments.push_back(addArgument(*argument, launch.arguments.size(), job));
    }
    for (const auto& [key, isGiven] : {std::pair("source", job.sources.front().isGiven()),
                                       {"kernel", launch.kernel.isGiven()},
                                       {"grid", !launch.grid.empty()}}) {
        if (!isGiven) {
            refuse(1, "{} is missing or empty; it belongs at the top, above any [table]", key);
        }
    }
}

} // namespace kernelscope
