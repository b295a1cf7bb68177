// Reads schema 1, the older format of TOML job files. It has one launch, and describes each buffer in the
// argument that passes it. The result is the same JobFile as for schema 2.
//
// Keys reads one TOML table, and refuses any key that is not in the list that it is given. Its one() gives a
// single value as text with its line, list() several, flag() a boolean, and find() the TOML node or null.
// refuse() throws an InputError for a line.
#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/file/schemas.hpp"

namespace kernelscope {
namespace {

using namespace tomlKeys;

/// Tells a user who tries a feature of schema 2 why it does not work.
void forbidKeysOfSchema2(const toml::table& table, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (const toml::node* node = table.get(name)) {
            refuse(lineOf(*node), "{} is a key of schema 2; write schema = 2 as the first line", name);
        }
    }
}

void forbidArgumentOfSchema2(const toml::table& argument) {
    forbidKeysOfSchema2(argument, {"image", "sampler", "struct"});
    if (const toml::node* value = argument.get("value"); value != nullptr && value->is_array()) {
        refuse(lineOf(*value), "a list of numbers needs schema 2; write schema = 2 as the first line");
    }
    if (const toml::node* local = argument.get("local"); local != nullptr && !local->is_boolean()) {
        refuse(lineOf(*local),
               "local must be true or false, without quotes; in schema 1, count gives the length");
    }
}

/// Adds the buffer that the argument at position `index` describes, and returns the argument that names it.
JobArgument addBufferOfArgument(const Keys& keys, std::uint64_t line, std::size_t index, JobFile& job) {
    JobBuffer buffer{.name = fmt::format("argument {}", index + 1), .line = line, .seedOffset = index};
    const std::string given = keys.one("name").text;
    if (given.empty()) {
        buffer.title = fmt::format("buffer of argument {} on line {}", index + 1, line);
    } else {
        buffer.title = fmt::format("buffer of argument {} ({}) on line {}", index + 1, given, line);
    }
    // `mainSizeName` is "n". A buffer whose name is missing, invalid or taken stays "argument N".
    const bool isFreeName = isIdentifier(given) && given != mainSizeName && !job.findBuffer(given) &&
                            std::ranges::count(job.parameters, given, &JobAxis::name) == 0;
    if (isFreeName) {
        buffer.name = given;
    }
    if (keys.flag("output") || keys.one("expect").isGiven()) {
        buffer.role = BufferRole::Output;
    }
    buffer.type = keys.one("type");
    if (keys.one("count").isGiven()) {
        buffer.shape.push_back(keys.one("count"));
    }
    readContents(keys, buffer);
    job.buffers.push_back(buffer);
    return JobArgument::ofText(JobArgument::Kind::Buffer, buffer.name, line);
}

/// Reads the argument at position `index`: a value, an array in local memory, or a buffer, which is also
/// added to the job.
JobArgument addArgument(const toml::node& node, std::size_t index, JobFile& job) {
    if (const toml::table* table = node.as_table()) {
        forbidArgumentOfSchema2(*table);
    }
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
    // In schema 1 every argument must name a type, and a parameter cannot stand for it. The call only checks
    // that: it throws, with the line, if the text is not a type.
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

/// Reads the `size` key, which gives the values of `n`. If it is missing or "auto", completeJob() gives `n`
/// its default.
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

void requireTopKey(std::string_view key, bool isGiven) {
    if (!isGiven) {
        refuse(/*line=*/1, "{} is missing or empty; it belongs at the top, above any [table]", key);
    }
}

} // namespace

JobFile readSchema1(const toml::table& root) {
    forbidKeysOfSchema2(root, {"sizes", "buffers", "launches", "verify"});
    const Keys keys(root, "a job file of schema 1",
                    {"schema", "source", "kernel", "options", "size", "grid", "group", "bytes", "flops",
                     "constraints", "reference", "reference_grid", "reference_group", "tolerance",
                     "parameters", "arguments"});
    JobFile job = readSharedKeys(keys);
    // Stored results and scripts rely on two behaviours of schema 1. A row shows the type of the first
    // buffer, and not of the first output, and --size is no error for a job that has no size.
    job.showsTypeOfFirstBuffer = true;
    job.ignoresUnusedSizeOption = true;
    job.sources = {keys.one("source")};
    readSize(keys.list("size"), job);
    JobLaunch& launch = job.launches.emplace_back();
    launch.kernel = keys.one("kernel");
    launch.grid = keys.list("grid", maxGridAxes);
    launch.group = keys.list("group", maxGridAxes);
    for (const toml::node* argument : keys.tables("arguments")) {
        if (job.buffers.size() > maxJobBuffers) {
            refuse(lineOf(*argument), "the limit is {} buffers", maxJobBuffers);
        }
        launch.arguments.push_back(addArgument(*argument, launch.arguments.size(), job));
    }
    requireTopKey("source", job.sources.front().isGiven());
    requireTopKey("kernel", launch.kernel.isGiven());
    requireTopKey("grid", !launch.grid.empty());
    completeJob(job, /*bufferNoun=*/"argument");
    return job;
}

} // namespace kernelscope
