// The parts that the readers of schema 1 and schema 2, the two formats of TOML job files, share.
//
// Keys reads one TOML table, and refuses any key that is not in the list that it is given. Its one() gives a
// single value as text with its line, list() several, flag() a boolean, and find() the TOML node or null.
// refuse() throws an InputError for a line.
#include "jobs/file/schemas.hpp"

#include "base/language.hpp"
#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/job_toml.hpp"

#include <cmath>

namespace kernelscope {
namespace {

using namespace tomlKeys;

/// The value of the size `n` in a job that uses it and does not define it: 2^20 elements, not bytes.
constexpr std::uint64_t defaultMainSize = MiB;

/// The relative or the absolute part of a tolerance. It is 0 if the file leaves it out.
double partOfTolerance(const LocatedText& entry) {
    if (entry.line == 0) {
        return 0;
    }
    const auto value = parseNumber(entry.text);
    if (!value || !std::isfinite(static_cast<double>(*value))) {
        refuse(entry.line, "tolerance: {} is not a number", excerpt(entry.text));
    }
    if (*value < 0) {
        refuse(entry.line, "a tolerance cannot be negative");
    }
    return static_cast<double>(*value);
}

Tolerance toleranceOf(const toml::node& node) {
    if (!node.is_table()) {
        // A single number is the relative tolerance.
        return {partOfTolerance(textOf(node, "tolerance"))};
    }
    const Keys keys(node, "tolerance", {"relative", "absolute"});
    return {partOfTolerance(keys.one("relative")), partOfTolerance(keys.one("absolute"))};
}

/// Joins a list of options. The entry after a lone -I or -D is one word, even if it has spaces.
LocatedText optionsOf(std::vector<LocatedText> entries) {
    for (std::size_t index = 1; index < entries.size(); ++index) {
        std::string& text = entries[index].text;
        const std::string& flag = entries[index - 1].text;
        if ((flag == "-I" || flag == "-D") && text.find(' ') != std::string::npos &&
            text.find('"') == std::string::npos) {
            text = fmt::format("\"{}\"", text);
        }
    }
    return {joined(entries, " ")};
}

/// Refuses top-level keys in the table of parameters. In TOML, a key that is typed below [parameters] belongs
/// to that table, so it would silently become a parameter.
void forbidMisplacedKeys(const toml::node& table) {
    for (const auto& [name, node] : entriesOf(table, "parameters")) {
        if (name == "reference" || name == "verify" || name == "tolerance" || name == "constraints") {
            refuse(lineOf(*node), "{} belongs at the top, above any [table]", name);
        }
    }
}

void requirePythonFunction(const LocatedText& entry) {
    const std::size_t colon = entry.text.rfind(':');
    if (colon == std::string::npos || !entry.text.substr(0, colon).ends_with(".py") ||
        !isIdentifier(entry.text.substr(colon + 1))) {
        refuse(entry.line, "{} does not name a Python function; write FILE.py:FUNCTION", excerpt(entry.text));
    }
}

/// Refuses a reference or a verify function that is misspelt, or that cannot serve this job.
void requireUsableReferences(const JobFile& job) {
    if (job.referenceGrid.empty() && !job.referenceGroup.empty()) {
        refuse(job.referenceGroup.front().line, "reference_group needs a reference_grid");
    }
    if (job.hasPythonReference() || job.reference.text.ends_with(".py")) {
        requirePythonFunction(job.reference);
    } else if (hasSourceEnding(job.reference.text) || job.reference.text.ends_with(':')) {
        refuse(job.reference.line, "{} does not name a kernel; write FILE.cl:KERNEL",
               excerpt(job.reference.text));
    } else if (job.reference.isGiven() && (job.launches.size() > 1 || !job.loops.empty())) {
        refuse(job.reference.line,
               "a reference kernel stands in for one launch; for several, write FILE.py:FUNCTION");
    }
    if (job.verify.isGiven()) {
        requirePythonFunction(job.verify);
    }
}

void requireOutputToCompare(const JobFile& job, std::string_view bufferNoun) {
    if (std::ranges::count(job.buffers, BufferRole::Output, &JobBuffer::role) > 0) {
        return;
    }
    if (job.reference.isGiven()) {
        refuse(job.reference.line, "there is a reference, and no {} with output = true to compare",
               bufferNoun);
    }
    if (job.verify.isGiven()) {
        refuse(job.verify.line, "there is a verify function, and no {} with output = true to compare",
               bufferNoun);
    }
}

} // namespace

JobFile readSharedKeys(const Keys& keys) {
    JobFile job;
    job.options = optionsOf(keys.list("options"));
    job.bytes = keys.one("bytes");
    job.flops = keys.one("flops");
    job.constraints = keys.list("constraints");
    job.reference = keys.one("reference");
    job.referenceGrid = keys.list("reference_grid", maxGridAxes);
    job.referenceGroup = keys.list("reference_group", maxGridAxes);
    job.verify = keys.one("verify");
    if (const toml::node* tolerance = keys.find("tolerance")) {
        job.tolerance = toleranceOf(*tolerance);
    }
    if (const toml::node* parameters = keys.find("parameters")) {
        forbidMisplacedKeys(*parameters);
        job.parameters = axesIn(*parameters, "parameters", parseJobParameter);
    }
    return job;
}

void completeJob(JobFile& job, std::string_view bufferNoun) {
    const bool definesN = std::ranges::count(job.sizes, mainSizeName, &JobAxis::name) > 0 ||
                          job.findBuffer(mainSizeName).has_value();
    if (!definesN && job.uses(mainSizeName)) {
        job.sizes.insert(job.sizes.begin(), mainSizeOf(std::array{defaultMainSize}));
        job.hasDefaultSize = true;
    }
    requireUsableReferences(job);
    requireOutputToCompare(job, bufferNoun);
}

void forbidKeys(const Keys& keys, std::string_view what, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        const toml::node* node = keys.find(name);
        if (node == nullptr) {
            continue;
        }
        const bool isSetToFalse = node->is_boolean() && !keys.flag(name);
        if (!isSetToFalse) {
            refuse(lineOf(*node), "{} has no {}", what, name);
        }
    }
}

std::vector<std::pair<std::string, const toml::node*>> entriesOf(const toml::node& node,
                                                                 std::string_view what) {
    if (!node.is_table()) {
        const std::string_view heading = what == "buffers" ? "buffers.NAME" : what;
        refuse(lineOf(node), "{} must be a table: write [{}]", what, heading);
    }
    std::vector<std::pair<std::string, const toml::node*>> entries;
    for (const auto& [key, value] : *node.as_table()) {
        entries.emplace_back(key.str(), &value);
    }
    std::ranges::sort(entries, std::less(), [](const auto& entry) { return entry.second->source().begin; });
    return entries;
}

std::vector<JobAxis> axesIn(const toml::node& node, std::string_view what,
                            JobAxis (*parse)(std::string_view)) {
    std::vector<JobAxis> axes;
    std::uint64_t valueCount = 0;
    for (const auto& [name, values] : entriesOf(node, what)) {
        const std::string text = fmt::format("{}={}", name, joined(Keys::listOf(*values, name), ","));
        axes.push_back(onLine(lineOf(*values), [&] { return parse(text); }));
        valueCount += axes.back().values.size();
        // Each further value makes at least one more job, so this many values are beyond the limit of
        // jobs.
        if (axes.size() > maxJobParameters || valueCount > 2 * maxJobs) {
            refuse(lineOf(*values), "the limit is {} {}, for {} jobs", maxJobParameters, what, maxJobs);
        }
    }
    return axes;
}

void readContents(const Keys& keys, JobBuffer& buffer) {
    buffer.data = keys.one("data");
    buffer.file = keys.one("file");
    buffer.expect = keys.one("expect");
    buffer.range = keys.list("range");
    if (keys.find("range") != nullptr && buffer.range.size() != 2) {
        refuse(lineOf(*keys.find("range")), "a range is two rising numbers, such as [0, 1]");
    }
    if (buffer.file.isGiven()) {
        forbidKeys(keys, "a buffer with a file", {"data", "range"});
        return;
    }
    std::string& kind = buffer.data.text;
    const bool needsData = buffer.role == BufferRole::Input || !buffer.range.empty();
    if (kind.empty() && needsData) {
        kind = nameOf(DataKind::Uniform);
    }
    kind = lowerCase(kind);
    if (!kind.empty() && kind != zeroData && !findEnum<DataKind>(kind)) {
        refuse(buffer.data.line, "{} is not a kind of data; choose from {}, {}", excerpt(kind),
               fmt::join(EnumNames<DataKind>::names, ", "), zeroData);
    }
}

} // namespace kernelscope
