#include "jobs/file/job_toml.hpp"

#include <toml++/toml.h>

#include <sstream>

namespace kernelscope {
namespace {

std::string tomlString(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

/// Writes a small whole number without quotes, and anything else as a string.
std::string tomlValue(const std::string& text) {
    const bool isWhole = !text.empty() && text.size() < 18 && (text == "0" || text.front() != '0') &&
                         text.find_first_not_of("0123456789") == std::string::npos;
    return isWhole ? text : tomlString(text);
}

std::string line(std::string_view key, const LocatedText& entry) {
    return entry.isGiven() ? fmt::format("{} = {}\n", key, tomlValue(entry.text)) : "";
}

std::string line(std::string_view key, const std::vector<LocatedText>& entries) {
    if (entries.size() <= 1) {
        return entries.empty() ? "" : line(key, entries.front());
    }
    std::vector<std::string> values;
    std::ranges::transform(entries, std::back_inserter(values),
                           [](const LocatedText& each) { return tomlValue(each.text); });
    return fmt::format("{} = [{}]\n", key, fmt::join(values, ", "));
}

std::string tableOf(const JobArgument& argument) {
    const std::string data = argument.data.isGiven() ? argument.data.text : nameOf(DataKind::Uniform);
    std::string text = "\n[[arguments]]\n" + line("name", LocatedText{argument.name}) +
                       line("type", LocatedText{nameOf(argument.type)}) +
                       line(argument.kind == ArgumentKind::Scalar ? "value" : "count", argument.amount);
    if (argument.isFilled()) {
        text += argument.file.isGiven() ? line("file", argument.file) : line("data", LocatedText{data});
        text += argument.range.empty() ? "" : fmt::format("range = [{}]\n", fmt::join(argument.range, ", "));
    }
    text += argument.isOutput() ? "output = true\n" + line("expect", argument.expect) : "";
    return text + (argument.kind == ArgumentKind::Local ? "local = true\n" : "");
}

} // namespace

std::string formatJobFile(const JobFile& job) {
    std::string text = fmt::format("schema = {}\n", jobSchema) + line("source", job.source) +
                       line("kernel", job.kernel) + line("options", job.options) + line("size", job.sizes) +
                       line("grid", job.grid) + line("group", job.group) + line("bytes", job.bytes) +
                       line("flops", job.flops) + line("constraints", job.constraints) +
                       line("reference", job.reference) + line("reference_grid", job.referenceGrid) +
                       line("reference_group", job.referenceGroup);
    if (job.tolerance) {
        text += fmt::format("tolerance = {{ relative = {}, absolute = {} }}\n", job.tolerance->relative,
                            job.tolerance->absolute);
    }
    text += job.parameters.empty() ? "" : "\n[parameters]\n";
    for (const JobParameter& parameter : job.parameters) {
        std::vector<std::string> values;
        std::ranges::transform(parameter.values, std::back_inserter(values), tomlValue);
        text += fmt::format("{} = [{}]\n", parameter.name, fmt::join(values, ", "));
    }
    for (const JobArgument& argument : job.arguments) {
        text += tableOf(argument);
    }
    return text;
}

} // namespace kernelscope
