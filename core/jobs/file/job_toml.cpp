#include "jobs/file/job_toml.hpp"

#include "base/limits.hpp"
#include "formats/toml_keys.hpp"

#include <cmath>

namespace kernelscope {
namespace {

using namespace tomlKeys;

double numberOf(const LocatedText& entry, std::string_view key) {
    const auto number = parseNumber(entry.text);
    if (!number || !std::isfinite(static_cast<double>(*number))) {
        refuse(entry.line, "{}: {} is not a number", key, excerpt(entry.text));
    }
    return static_cast<double>(*number);
}

Tolerance toleranceOf(const toml::node& node) {
    const auto amount = [](const LocatedText& entry) {
        const double value = entry.line > 0 ? numberOf(entry, "tolerance") : 0;
        if (value < 0) {
            refuse(entry.line, "a tolerance cannot be negative");
        }
        return value;
    };
    if (!node.is_table()) {
        return {amount(textOf(node, "tolerance"))};
    }
    const Keys keys(node, "tolerance", {"relative", "absolute"});
    return {amount(keys.one("relative")), amount(keys.one("absolute"))};
}

ArgumentKind kindOf(const Keys& keys, std::uint64_t line) {
    const auto forbid = [&](std::string_view what, std::initializer_list<const char*> names) {
        for (const char* name : names) {
            if (keys.find(name) != nullptr && !(keys.find(name)->is_boolean() && !keys.flag(name))) {
                refuse(lineOf(*keys.find(name)), "{} has no {}", what, name);
            }
        }
    };
    if (keys.one("value").isGiven()) {
        forbid("an argument with a value", {"count", "data", "range", "file", "output", "expect", "local"});
        return ArgumentKind::Scalar;
    }
    if (!keys.one("count").isGiven() && !keys.one("file").isGiven() && !keys.one("expect").isGiven()) {
        refuse(line, "the argument needs a value or a count");
    }
    if (keys.flag("local")) {
        forbid("local memory", {"data", "range", "file", "output", "expect"});
        return ArgumentKind::Local;
    }
    if (keys.one("file").isGiven()) {
        forbid("an argument with a file", {"data", "range"});
    }
    if (!keys.flag("output") && !keys.one("expect").isGiven()) {
        return ArgumentKind::Input;
    }
    const bool isFilled =
        keys.one("data").isGiven() || keys.one("file").isGiven() || keys.find("range") != nullptr;
    return isFilled ? ArgumentKind::InPlace : ArgumentKind::Output;
}

JobArgument argumentOf(const toml::node& node) {
    const Keys keys(node, "an argument",
                    {"name", "type", "value", "count", "data", "range", "file", "output", "expect", "local"});
    JobArgument argument;
    argument.name = keys.one("name").text;
    argument.line = lineOf(node);
    argument.kind = kindOf(keys, argument.line);
    argument.data = keys.one("data");
    argument.file = keys.one("file");
    argument.expect = keys.one("expect");
    argument.amount = keys.one(argument.kind == ArgumentKind::Scalar ? "value" : "count");
    const LocatedText type = keys.one("type");
    argument.type =
        onLine(std::max(type.line, argument.line), [&] { return parseEnum<ElementType>(type.text); });
    if (argument.isFilled() && !argument.file.isGiven()) {
        std::string& kind = argument.data.text;
        kind = lowerCase(kind.empty() ? nameOf(DataKind::Uniform) : kind);
        if (kind != zeroData && std::ranges::count(EnumNames<DataKind>::names, kind) == 0) {
            refuse(argument.data.line, "{} is not a kind of data; choose from {}, {}", excerpt(kind),
                   fmt::join(EnumNames<DataKind>::names, ", "), zeroData);
        }
    }
    for (const LocatedText& end : keys.list("range")) {
        argument.range.push_back(numberOf(end, "range"));
    }
    if (keys.find("range") != nullptr &&
        (argument.range.size() != 2 || argument.range[0] >= argument.range[1])) {
        refuse(lineOf(*keys.find("range")), "a range is two rising numbers, such as [0, 1]");
    }
    return argument;
}

std::vector<JobParameter> parametersOf(const toml::node& node) {
    if (!node.is_table()) {
        refuse(lineOf(node), "parameters must be a table: write [parameters]");
    }
    std::map<toml::source_position, JobParameter> inOrder; // toml++ sorts by name
    std::uint64_t valueCount = 0;
    for (const auto& [key, values] : *node.as_table()) {
        const std::string text =
            fmt::format("{}={}", key.str(), joined(Keys::listOf(values, key.str()), ","));
        inOrder[key.source().begin] = onLine(lineOf(values), [&] { return parseJobParameter(text); });
        valueCount += inOrder[key.source().begin].values.size();
        if (inOrder.size() > maxJobParameters || valueCount > 2 * maxJobs) {
            refuse(lineOf(values), "the limit is {} parameters, for {} jobs", maxJobParameters, maxJobs);
        }
    }
    std::vector<JobParameter> parameters;
    std::ranges::transform(inOrder, std::back_inserter(parameters),
                           [](const auto& entry) { return entry.second; });
    return parameters;
}

JobFile jobOf(const toml::table& root) {
    const Keys keys(root, "a job file",
                    {"schema", "source", "kernel", "options", "size", "grid", "group", "bytes", "flops",
                     "constraints", "reference", "reference_grid", "reference_group", "tolerance",
                     "parameters", "arguments"});
    const std::vector<LocatedText> sizes = keys.list("size");
    JobFile job{.source = keys.one("source"),
                .kernel = keys.one("kernel"),
                .options = LocatedText{joined(keys.list("options"), " ")},
                .sizes = LocatedText{joined(sizes, ","), sizes.empty() ? 0 : sizes.front().line},
                .grid = keys.list("grid", 3),
                .group = keys.list("group", 3),
                .bytes = keys.one("bytes"),
                .flops = keys.one("flops"),
                .constraints = keys.list("constraints"),
                .reference = keys.one("reference"),
                .referenceGrid = keys.list("reference_grid", 3),
                .referenceGroup = keys.list("reference_group", 3)};
    if (const toml::node* tolerance = keys.find("tolerance")) {
        job.tolerance = toleranceOf(*tolerance);
    }
    if (const toml::node* parameters = keys.find("parameters")) {
        job.parameters = parametersOf(*parameters);
    }
    for (const toml::node* argument : keys.tables("arguments")) {
        job.arguments.push_back(argumentOf(*argument));
    }
    for (const auto& [key, isGiven] : {std::pair("source", job.source.isGiven()),
                                       {"kernel", job.kernel.isGiven()},
                                       {"grid", !job.grid.empty()}}) {
        if (!isGiven) {
            refuse(1, "{} is missing or empty; it belongs at the top, above any [table]", key);
        }
    }
    if (job.referenceGrid.empty() && !job.referenceGroup.empty()) {
        refuse(job.referenceGroup.front().line, "reference_group needs a reference_grid");
    }
    if (job.reference.isGiven() && std::ranges::none_of(job.arguments, &JobArgument::isOutput)) {
        refuse(job.reference.line, "there is a reference, and no argument with output = true to compare");
    }
    return job;
}

} // namespace

JobParameter parseJobParameter(std::string_view text) {
    const std::size_t equals = std::min(text.find('='), text.size());
    JobParameter parameter{std::string(trimmed(text.substr(0, equals)))};
    const std::string& name = parameter.name;
    if (name.empty() || name == "n" || (name.front() >= '0' && name.front() <= '9') ||
        lowerCase(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
        throw InputError(
            "{} cannot name a parameter; use letters, digits and _, and not n, which is the size",
            excerpt(name));
    }
    for (const std::string& part : split(text.substr(std::min(equals + 1, text.size())), ',')) {
        if (part.empty() || part.find_first_of(" \t\r\n\\=") != std::string::npos) {
            throw InputError("{} needs values without spaces, such as {}=64,128", name, name);
        }
        if (part.find("..") == std::string::npos) {
            parameter.values.push_back(part);
            continue;
        }
        std::ranges::transform(parseCounts(part), std::back_inserter(parameter.values),
                               [](std::uint64_t count) { return fmt::to_string(count); });
        requireFewEnoughJobs(parameter.values.size());
    }
    parameter.declared = parameter.values;
    return parameter;
}

JobFile parseJobFile(std::string_view text, const std::string& name) {
    JobFile job = inFile(name, [&] { return readToml(text, jobSchema, jobOf); });
    job.name = name.ends_with(".toml") ? name : name + ".toml";
    return job;
}

} // namespace kernelscope
