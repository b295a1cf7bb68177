// Reads schema 2, the present format of TOML job files. It names its sizes and buffers, and lists launches
// that refer to them. Expressions stay text here, and are evaluated later.
//
// Keys reads one TOML table, and refuses any key that is not in the list that it is given. Its one() gives a
// single value as text with its line, list() several, flag() a boolean, and find() the TOML node or null.
// refuse() throws an InputError for a line.
#include "base/tokens.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/file/schemas.hpp"

namespace kernelscope {
namespace {

using namespace tomlKeys;
using Kind = JobArgument::Kind;

constexpr std::size_t maxBufferAxes = 8;
constexpr std::size_t maxVectorValues = 16;

/// Whether the name is one of the job's sizes or parameters.
bool isAxis(const JobFile& job, const std::string& name) {
    return std::ranges::count(job.sizes, name, &JobAxis::name) > 0 ||
           std::ranges::count(job.parameters, name, &JobAxis::name) > 0;
}

JobBuffer bufferIn(const std::string& name, const toml::node& node) {
    const Keys keys(
        node, "a buffer",
        {"type", "count", "shape", "image", "data", "range", "file", "output", "expect", "scratch"});
    JobBuffer buffer{.name = name, .title = "buffer " + name, .line = lineOf(node)};
    if (keys.flag("scratch")) {
        forbidKeys(keys, "scratch is never compared, so it", {"output", "expect"});
        buffer.role = BufferRole::Scratch;
    } else if (keys.flag("output") || keys.one("expect").isGiven()) {
        buffer.role = BufferRole::Output;
    }
    if (keys.find("shape") != nullptr) {
        forbidKeys(keys, "a buffer with a shape", {"count"});
    }
    buffer.type = keys.one("type");
    if (keys.find("shape") != nullptr) {
        buffer.shape = keys.list("shape", maxBufferAxes);
    } else {
        buffer.shape = keys.list("count", 1);
    }
    buffer.image = keys.one("image");
    buffer.image.text = lowerCase(buffer.image.text);
    // The line is 0 only if the key is missing, so an empty text is refused too.
    if (const std::string& order = buffer.image.text;
        buffer.image.line > 0 && order != "r" && order != "rg" && order != "rgba") {
        refuse(buffer.image.line, R"(image names the channels: "r", "rg" or "rgba")");
    }
    readContents(keys, buffer);
    // A data file can give the buffer its type and its shape.
    const bool hasFile = buffer.file.isGiven() || buffer.expect.isGiven();
    if (!hasFile && !buffer.type.isGiven()) {
        refuse(buffer.line, "{} needs a type", name);
    }
    if (!hasFile && buffer.shape.empty()) {
        refuse(buffer.line, "{} needs a count or a shape", name);
    }
    return buffer;
}

/// Reads the fields of a struct, each of which is a pair of a type and its values.
std::vector<JobArgument::Field> fieldsIn(const toml::node& node) {
    std::vector<JobArgument::Field> fields;
    const toml::array* list = node.as_array();
    for (std::size_t index = 0; list != nullptr && index < list->size(); ++index) {
        if (const toml::array* pair = (*list)[index].as_array(); pair != nullptr && pair->size() == 2) {
            fields.push_back({textOf(pair->front(), "a field's type"),
                              Keys::listOf(pair->back(), "a field's value", maxVectorValues)});
        }
    }
    if (list == nullptr || fields.empty() || fields.size() != list->size()) {
        refuse(lineOf(node),
               R"(a struct is a list of types with values, such as [["f32", 0.5], ["i32", 7]])");
    }
    return fields;
}

/// Reads an argument of a launch. A plain name of a buffer becomes that buffer, and a name that means nothing
/// in the job is refused.
JobArgument argumentOfLaunch(const toml::node& node, const JobFile& job) {
    JobArgument argument = argumentIn(node);
    if (argument.kind == Kind::Buffer && !job.findBuffer(argument.text)) {
        refuse(argument.line, "there is no buffer named {}", excerpt(argument.text));
    }
    if (!node.is_value()) {
        return argument;
    }
    // argumentIn() has taken a bare value for a number or an expression, even if it is a buffer's name.
    const std::string& name = argument.fields.front().values.front().text;
    if (job.findBuffer(name)) {
        return JobArgument::ofText(Kind::Buffer, name, argument.line);
    }
    const bool mayBeANumber =
        !isIdentifier(name) || isAxis(job, name) || name == mainSizeName || parseNumber(name);
    if (!mayBeANumber) {
        refuse(argument.line, "there is no buffer, size or parameter named {}", excerpt(name));
    }
    return argument;
}

/// Reads `swap`, which names two buffers that trade places after each repeat. Empty if there is no such key.
std::vector<LocatedText> swapIn(const Keys& keys, const JobFile& job) {
    std::vector<LocatedText> swap = keys.list("swap");
    const auto isBuffer = [&](const LocatedText& name) { return job.findBuffer(name.text).has_value(); };
    if (keys.find("swap") != nullptr &&
        (swap.size() != 2 || swap[0].text == swap[1].text || !std::ranges::all_of(swap, isBuffer))) {
        refuse(lineOf(*keys.find("swap")), R"(swap names two of the buffers, such as ["now", "next"])");
    }
    return swap;
}

JobLaunch launchIn(const toml::node& node, const JobFile& job) {
    const Keys keys(node, "a launch", {"kernel", "grid", "group", "offset", "arguments", "repeat", "swap"});
    JobLaunch launch;
    launch.kernel = keys.one("kernel");
    launch.grid = keys.list("grid", maxGridAxes);
    launch.group = keys.list("group", maxGridAxes);
    launch.offset = keys.list("offset", maxGridAxes);
    launch.repeat = keys.one("repeat");
    if (!launch.kernel.isGiven()) {
        refuse(lineOf(node), "the launch needs a kernel");
    }
    if (launch.grid.empty()) {
        refuse(lineOf(node), "the launch needs a grid");
    }
    if (const toml::node* arguments = keys.find("arguments");
        arguments != nullptr && !arguments->is_array()) {
        refuse(lineOf(*arguments), R"(arguments is a list, such as ["x", "y", "n"])");
    }
    // Despite its name, tables() gives the elements of any list.
    for (const toml::node* argument : keys.tables("arguments")) {
        launch.arguments.push_back(argumentOfLaunch(*argument, job));
    }
    launch.swap = swapIn(keys, job);
    return launch;
}

bool isLoop(const toml::node& node) {
    return node.is_table() && (node.as_table()->contains("launches") || node.as_table()->contains("while"));
}

/// Reads a loop. Its launches join the job's one list of launches, and the loop notes which stretch they are.
/// Its `flag` is the buffer that `while` names, in which the launches ask for another round.
void addLoop(const toml::node& node, JobFile& job) {
    if (node.as_table()->contains("kernel")) {
        refuse(lineOf(node), "a loop lists its launches, as in launches = [{{ kernel = ..., grid = ... }}]");
    }
    const Keys keys(node, "a loop", {"launches", "repeat", "while", "swap"});
    JobLoop loop{.firstLaunch = job.launches.size(),
                 .repeat = keys.one("repeat"),
                 .flag = keys.one("while"),
                 .swap = swapIn(keys, job)};
    for (const toml::node* launch : keys.tables("launches")) {
        if (isLoop(*launch)) {
            refuse(lineOf(*launch), "a loop cannot hold another loop");
        }
        job.launches.push_back(launchIn(*launch, job));
        ++loop.launchCount;
    }
    if (loop.launchCount == 0) {
        refuse(lineOf(node), "the loop has no launches");
    }
    if (!loop.repeat.isGiven()) {
        refuse(lineOf(node), "the loop needs a repeat: its number of rounds or, with while, the most");
    }
    if (keys.find("while") != nullptr && !job.findBuffer(loop.flag.text)) {
        refuse(lineOf(*keys.find("while")), "while names a buffer of one element, and there is no buffer {}",
               excerpt(loop.flag.text));
    }
    job.loops.push_back(std::move(loop));
}

JobExercise exerciseIn(const toml::node& node) {
    const Keys keys(node, "an exercise", {"title", "task", "hints", "solution", "cost", "expected"});
    JobExercise exercise{.title = keys.one("title").text,
                         .task = keys.one("task").text,
                         .solution = keys.one("solution"),
                         .cost = countAt(keys.find("cost"), "cost"),
                         .expected = keys.one("expected")};
    for (const LocatedText& hint : keys.list("hints")) {
        exercise.hints.push_back(hint.text);
    }
    return exercise;
}

} // namespace

JobArgument argumentIn(const toml::node& node) {
    JobArgument argument{.line = lineOf(node)};
    if (!node.is_table()) {
        return JobArgument::ofValues(Kind::Numbers, Keys::listOf(node, "an argument", maxVectorValues),
                                     /*type=*/{}, argument.line);
    }
    const Keys keys(node, "an argument",
                    {"buffer", "offset", "local", "type", "struct", "bytes", "null", "sampler"});
    std::size_t keyCount = 1; // The keys that have been read. Any other belongs to another kind of argument.
    if (keys.find("buffer") != nullptr) {
        argument = JobArgument::ofText(Kind::Buffer, keys.one("buffer").text, argument.line);
        argument.offset = keys.one("offset");
        if (keys.find("offset") != nullptr) {
            ++keyCount;
        }
    } else if (keys.find("local") != nullptr && !keys.find("local")->is_boolean()) {
        argument = JobArgument::ofValues(Kind::Local, keys.list("local", 1), keys.one("type"), argument.line);
        if (keys.find("type") != nullptr) {
            ++keyCount;
        }
    } else if (const toml::node* fields = keys.find("struct")) {
        argument.kind = Kind::Struct;
        argument.fields = fieldsIn(*fields);
    } else if (keys.find("bytes") != nullptr) {
        argument = JobArgument::ofText(Kind::Bytes, keys.one("bytes").text, argument.line);
    } else if (keys.find("sampler") != nullptr) {
        argument = JobArgument::ofText(Kind::Sampler, keys.one("sampler").text, argument.line);
    } else if (keys.flag("null")) {
        argument.kind = Kind::Null;
    }
    const bool namesNoKind = argument.kind == Kind::Numbers; // No branch above has changed the default.
    const bool hasStrayKeys = node.as_table()->size() != keyCount;
    const bool lacksLocalCount = argument.kind == Kind::Local && argument.fields.front().values.empty();
    if (namesNoKind || hasStrayKeys || lacksLocalCount) {
        refuse(argument.line,
               "an argument in braces is one of {{ buffer = NAME, offset = N }}, {{ local = COUNT }}, "
               "{{ struct = [...] }}, {{ bytes = HEX }}, {{ sampler = WORDS }} and {{ null = true }}");
    }
    return argument;
}

JobFile readSchema2(const toml::table& root) {
    const Keys keys(root, "a job file of schema 2",
                    {"schema", "source", "options", "bytes", "flops", "constraints", "reference",
                     "reference_grid", "reference_group", "verify", "tolerance", "sizes", "parameters",
                     "buffers", "launches", "linked", "captured", "exercise"});
    JobFile job = readSharedKeys(keys);
    // Sources have no limit of their own, and borrow that of the parameters.
    job.sources = keys.list("source", maxJobParameters);
    if (job.sources.empty() || !std::ranges::all_of(job.sources, &LocatedText::isGiven)) {
        refuse(/*line=*/1, "source is missing or empty; it belongs at the top, above any [table]");
    }
    if (const toml::node* sizes = keys.find("sizes")) {
        job.sizes = axesIn(*sizes, "sizes", parseJobSize);
        for (const JobAxis& size : job.sizes) {
            if (std::ranges::count(job.parameters, size.name, &JobAxis::name) > 0) {
                refuse(lineOf(*sizes), "{} is both a size and a parameter", size.name);
            }
        }
    }
    if (const toml::node* buffers = keys.find("buffers")) {
        for (const auto& [name, node] : entriesOf(*buffers, "buffers")) {
            if (!isIdentifier(name) || isAxis(job, name)) {
                refuse(lineOf(*node),
                       "{} cannot name a buffer; use letters, digits and _, and not the name of a size or a "
                       "parameter",
                       excerpt(name));
            }
            if (job.buffers.size() == maxJobBuffers) {
                refuse(lineOf(*node), "the limit is {} buffers", maxJobBuffers);
            }
            job.buffers.push_back(bufferIn(name, *node));
            job.buffers.back().seedOffset = job.buffers.size() - 1;
        }
    }
    for (const toml::node* launch : keys.tables("launches")) {
        if (isLoop(*launch)) {
            addLoop(*launch, job);
        } else {
            job.launches.push_back(launchIn(*launch, job));
        }
    }
    if (job.launches.empty()) {
        refuse(/*line=*/1, "the job has no [[launches]]");
    }
    for (const toml::node* node : keys.tables("linked")) {
        const Keys unit(*node, "a linked source", {"source", "options"});
        if (!unit.one("source").isGiven() || job.linked.size() == maxJobParameters) {
            refuse(lineOf(*node), "each [[linked]] needs a source, and there may be {} of them",
                   maxJobParameters);
        }
        job.linked.push_back({unit.one("source"), unit.one("options")});
    }
    if (const toml::node* captured = keys.find("captured")) {
        job.origin = readOrigin(*captured);
    }
    if (const toml::node* exercise = keys.find("exercise")) {
        job.exercise = exerciseIn(*exercise);
    }
    // This adds a default for the size `n` if the job needs one, and checks the reference.
    completeJob(job, /*bufferNoun=*/"buffer");
    return job;
}

} // namespace kernelscope
