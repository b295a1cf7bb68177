#include "jobs/file/job_toml.hpp"

#include "base/limits.hpp"
#include "base/tokens.hpp"
#include "formats/job_names.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/schemas.hpp"
#include "jobs/file/t1_job.hpp"

#include <cmath>

namespace kernelscope {
namespace {

using namespace tomlKeys;

Tolerance toleranceOf(const toml::node& node) {
    const auto amount = [](const LocatedText& entry) {
        const auto value = entry.line > 0 ? parseNumber(entry.text) : 0;
        if (!value || !std::isfinite(static_cast<double>(*value))) {
            refuse(entry.line, "tolerance: {} is not a number", excerpt(entry.text));
        }
        if (*value < 0) {
            refuse(entry.line, "a tolerance cannot be negative");
        }
        return static_cast<double>(*value);
    };
    if (!node.is_table()) {
        return {amount(textOf(node, "tolerance"))};
    }
    const Keys keys(node, "tolerance", {"relative", "absolute"});
    return {amount(keys.one("relative")), amount(keys.one("absolute"))};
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

/// A key that is typed below a [table] belongs to that table, and would silently become a define.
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

void requireSoundChecks(const JobFile& job) {
    if (job.referenceGrid.empty() && !job.referenceGroup.empty()) {
        refuse(job.referenceGroup.front().line, "reference_group needs a reference_grid");
    }
    if (job.hasPythonReference() || job.reference.text.ends_with(".py")) {
        requirePythonFunction(job.reference);
    } else if (job.reference.isGiven() && (job.launches.size() > 1 || !job.loops.empty())) {
        refuse(job.reference.line,
               "a reference kernel stands in for one launch; for several, write FILE.py:FUNCTION");
    }
    if (job.verify.isGiven()) {
        requirePythonFunction(job.verify);
    }
    const LocatedText& check = job.reference.isGiven() ? job.reference : job.verify;
    if (check.isGiven() && std::ranges::count(job.buffers, BufferRole::Output, &JobBuffer::role) == 0) {
        refuse(check.line, "there is a {}, and no {} with output = true to compare",
               job.reference.isGiven() ? "reference" : "verify function",
               job.schema == 1 ? "argument" : "buffer");
    }
}

std::vector<std::string_view> keysOfSchema(std::int64_t schema) {
    if (schema == 1) {
        return {"schema",          "source",    "kernel",     "options",     "size",      "grid",
                "group",           "bytes",     "flops",      "constraints", "reference", "reference_grid",
                "reference_group", "tolerance", "parameters", "arguments"};
    }
    return {"schema",      "source",    "options",        "bytes",           "flops",
            "constraints", "reference", "reference_grid", "reference_group", "verify",
            "tolerance",   "sizes",     "parameters",     "buffers",         "launches"};
}

JobFile jobOf(const toml::table& root) {
    const std::int64_t schema = root["schema"].value_or(1);
    for (const char* key : {"sizes", "buffers", "launches", "verify"}) {
        if (schema == 1 && root.contains(key)) {
            refuse(lineOf(*root.get(key)), "{} is a key of schema 2; write schema = 2 as the first line",
                   key);
        }
    }
    const Keys keys(root, fmt::format("a job file of schema {}", schema), keysOfSchema(schema));
    JobFile job{.schema = schema};
    job.options = optionsOf(keys.list("options"));
    job.bytes = keys.one("bytes");
    job.flops = keys.one("flops");
    job.constraints = keys.list("constraints");
    job.reference = keys.one("reference");
    job.referenceGrid = keys.list("reference_grid", 3);
    job.referenceGroup = keys.list("reference_group", 3);
    job.verify = keys.one("verify");
    if (const toml::node* tolerance = keys.find("tolerance")) {
        job.tolerance = toleranceOf(*tolerance);
    }
    if (const toml::node* parameters = keys.find("parameters")) {
        forbidMisplacedKeys(*parameters);
        job.parameters = axesIn(*parameters, "parameters", parseJobParameter);
    }
    (schema == 1 ? readSchema1 : readSchema2)(keys, job);
    if (std::ranges::count(job.sizes, mainSizeName, &JobAxis::name) == 0 && !job.findBuffer(mainSizeName) &&
        job.uses(mainSizeName)) {
        job.sizes.insert(job.sizes.begin(), mainSizeOf(std::array{MiB}));
        job.hasDefaultSize = true;
    }
    requireSoundChecks(job);
    return job;
}

} // namespace

void forbidKeys(const Keys& keys, std::string_view what, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (keys.find(name) != nullptr && !(keys.find(name)->is_boolean() && !keys.flag(name))) {
            refuse(lineOf(*keys.find(name)), "{} has no {}", what, name);
        }
    }
}

std::vector<std::pair<std::string, const toml::node*>> entriesOf(const toml::node& node,
                                                                 std::string_view what) {
    if (!node.is_table()) {
        refuse(lineOf(node), "{0} must be a table: write [{0}{1}]", what, what == "buffers" ? ".NAME" : "");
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
        return forbidKeys(keys, "a buffer with a file", {"data", "range"});
    }
    std::string& kind = buffer.data.text;
    const bool needsData = buffer.role == BufferRole::Input || !buffer.range.empty();
    kind = lowerCase(kind.empty() && needsData ? nameOf(DataKind::Uniform) : kind);
    if (!kind.empty() && kind != zeroData && !findEnum<DataKind>(kind)) {
        refuse(buffer.data.line, "{} is not a kind of data; choose from {}, {}", excerpt(kind),
               fmt::join(EnumNames<DataKind>::names, ", "), zeroData);
    }
}

JobFile parseJobFile(std::string_view text, const std::string& name) {
    const bool isT1 = isT1Text(text) || lowerCase(name).ends_with(".json");
    JobFile job = inFile(name, [&] { return isT1 ? parseT1(text) : readToml(text, jobSchema, jobOf); });
    job.name =
        isT1 ? name + (hasJobEnding(name) ? "" : ".json") : name + (name.ends_with(".toml") ? "" : ".toml");
    return job;
}

JobArgument parseJobArgument(const std::string& text) {
    if (!text.starts_with('[') && !text.starts_with('{') && !text.starts_with('"')) {
        return JobArgument::ofValues(JobArgument::Kind::Numbers, {{text}});
    }
    return readToml("value = " + text, jobSchema,
                    [](const toml::table& root) { return argumentIn(*root.get("value")); });
}

} // namespace kernelscope
