// Writes a JobFile as TOML, and rewrites the paths in the text of an existing file. The text is put together
// by hand, so that the keys keep their order and can have comments beside them. A LocatedText is a value's
// text with its line in the file.
#include "jobs/file/job_toml.hpp"

#include "formats/toml_keys.hpp"

#include <sstream>

namespace kernelscope {
namespace {

using tomlKeys::tomlString;

/// Writes a small whole number without quotes, and anything else as a string.
std::string tomlValue(const std::string& text) {
    // TOML's integers have 64 bits, which always hold this many digits, and may not start with a zero.
    constexpr std::size_t mostDigits = 17;
    const bool isWhole = !text.empty() && text.size() <= mostDigits && (text == "0" || text.front() != '0') &&
                         text.find_first_not_of("0123456789") == std::string::npos;
    if (isWhole) {
        return text;
    }
    return tomlString(text);
}

/// Writes a single value without brackets, and any other number of values as a list.
std::string tomlValues(std::span<const LocatedText> entries) {
    if (entries.size() == 1) {
        return tomlValue(entries.front().text);
    }
    std::vector<std::string> values;
    for (const LocatedText& entry : entries) {
        values.push_back(tomlValue(entry.text));
    }
    return fmt::format("[{}]", fmt::join(values, ", "));
}

/// Ends the line, after the comment if there is one. Short lines are padded, so that their comments align.
std::string withComment(const std::string& line, const std::string& comment) {
    if (comment.empty()) {
        return line + '\n';
    }
    return fmt::format("{:<27} # {}\n", line, comment);
}

/// Writes the keys of one table, each with its comment. If a key has no value, only its comment is written.
class TableWriter {
public:
    TableWriter(std::string& text, const Comments& comments) : text_(text), comments_(comments) {}

    /// `value` is in TOML's syntax already.
    void addFormatted(const std::string& key, const std::string& value) {
        text_ += withComment(key + " = " + value, commentOn(key));
    }

    void add(const std::string& key, const LocatedText& entry) {
        if (entry.isGiven()) {
            addFormatted(key, tomlValue(entry.text));
        } else {
            addCommentOnly(key);
        }
    }

    void add(const std::string& key, const std::vector<LocatedText>& entries) {
        if (!entries.empty()) {
            addFormatted(key, tomlValues(entries));
        } else {
            addCommentOnly(key);
        }
    }

private:
    [[nodiscard]] std::string commentOn(const std::string& key) const {
        if (!comments_.contains(key)) {
            return "";
        }
        return comments_.at(key);
    }

    void addCommentOnly(const std::string& key) {
        if (const std::string comment = commentOn(key); !comment.empty()) {
            text_ += "# " + comment + '\n';
        }
    }

    std::string& text_;
    const Comments& comments_;
};

/// Writes the table of sizes or of parameters, which `title` names.
void writeAxes(std::string_view title, std::span<const JobAxis> axes, const Comments& comments,
               std::string& text) {
    if (axes.empty()) {
        return;
    }
    text += fmt::format("\n[{}]\n", title);
    for (const JobAxis& axis : axes) {
        std::vector<LocatedText> values;
        for (const std::string& value : axis.values) {
            values.push_back({value});
        }
        TableWriter(text, comments).add(axis.name, values);
    }
}

void writeBuffer(const JobBuffer& buffer, std::string& text) {
    text += fmt::format("\n[buffers.{}]\n", buffer.name);
    TableWriter table(text, buffer.comments);
    table.add("type", buffer.type);
    table.add("image", buffer.image);
    table.add(buffer.shape.size() > 1 ? "shape" : "count", buffer.shape);
    table.add("data", buffer.data);
    table.add("range", buffer.range);
    table.add("file", buffer.file);
    if (buffer.role == BufferRole::Output) {
        table.addFormatted("output", "true");
    } else if (buffer.role == BufferRole::Scratch) {
        table.addFormatted("scratch", "true");
    }
    table.add("expect", buffer.expect);
}

/// Writes a loop's own keys. Its launches follow as tables inside this one.
void writeLoop(const JobLoop& loop, std::string& text) {
    text += "\n[[launches]]\n";
    const Comments none;
    TableWriter table(text, none);
    table.add("repeat", loop.repeat);
    table.add("while", loop.flag);
    table.add("swap", loop.swap);
}

void writeLaunch(const JobLaunch& launch, bool isInLoop, std::string& text) {
    text += isInLoop ? "\n[[launches.launches]]\n" : "\n[[launches]]\n";
    TableWriter table(text, launch.comments);
    table.add("kernel", launch.kernel);
    table.add("grid", launch.grid);
    table.add("group", launch.group);
    table.add("offset", launch.offset);
    std::string lines;
    for (const JobArgument& argument : launch.arguments) {
        lines += withComment("    " + formatJobArgument(argument) + ',', argument.comment);
    }
    table.addFormatted("arguments", "[\n" + lines + ']');
    table.add("repeat", launch.repeat);
    table.add("swap", launch.swap);
}

std::string tomlOfArgument(const JobOrigin::Argument& argument) {
    std::string text = "{ name = " + tomlString(argument.name);
    if (!argument.buffer.empty()) {
        text += ", buffer = " + tomlString(argument.buffer);
    }
    if (argument.offsetBytes > 0) {
        text += fmt::format(", offset = {}", argument.offsetBytes);
    }
    if (!argument.bytes.empty()) {
        text += ", bytes = " + tomlString(argument.bytes);
    }
    if (argument.localBytes > 0) {
        text += fmt::format(", local = {}", argument.localBytes);
    }
    return text + " }";
}

void writeOrigin(const JobOrigin& origin, std::string& text) {
    text += "\n# The launch as the program makes it. `apply` needs this to put the job back, so leave it as "
            "it is.\n"
            "[captured]\n";
    for (const auto& [key, value] : {std::pair("command", origin.command),
                                     {"folder", origin.folder},
                                     {"device", origin.device},
                                     {"kernel", origin.kernel},
                                     {"program", origin.program}}) {
        text += fmt::format("{} = {}\n", key, tomlString(value));
    }
    text += fmt::format("grid = [{}]\n", fmt::join(split(formatExtent(origin.grid), 'x'), ", "));
    if (origin.group) {
        text += fmt::format("group = [{}]\n", fmt::join(split(formatExtent(origin.group), 'x'), ", "));
    }
    if (origin.offset != decltype(origin.offset){}) {
        text += fmt::format("offset = [{}]\n", fmt::join(origin.offset, ", "));
    }
    text += "arguments = [\n";
    for (const JobOrigin::Argument& argument : origin.arguments) {
        text += "  " + tomlOfArgument(argument) + ",\n";
    }
    text += "]\n";
    if (!origin.headerHashes.empty()) {
        text += "\n[captured.headers]\n";
    }
    for (const auto& [path, hash] : origin.headerHashes) {
        text += fmt::format("{} = {:#010x}\n", tomlString(path), hash);
    }
}

void writeExercise(const JobExercise& exercise, std::string& text) {
    text += fmt::format("\n[exercise]\ntitle = {}\ntask = {}\nhints = [\n", tomlString(exercise.title),
                        tomlString(exercise.task));
    for (const std::string& hint : exercise.hints) {
        text += fmt::format("  {},\n", tomlString(hint));
    }
    text += "]\n";
    const Comments none;
    TableWriter keys(text, none);
    keys.add("solution", exercise.solution);
    keys.add("expected", exercise.expected);
    if (exercise.cost > 0) {
        keys.addFormatted("cost", fmt::to_string(exercise.cost));
    }
}

} // namespace

std::string formatJobArgument(const JobArgument& argument) {
    using enum JobArgument::Kind;
    std::vector<std::string> fields;
    switch (argument.kind) {
    case Buffer:
        if (!argument.offset.isGiven()) {
            return tomlString(argument.text);
        }
        return fmt::format("{{ buffer = {}, offset = {} }}", tomlString(argument.text),
                           tomlValue(argument.offset.text));
    case Numbers:
        return tomlValues(argument.fields.front().values);
    case Local: {
        const auto& [type, count] = argument.fields.front();
        if (!type.isGiven()) {
            return fmt::format("{{ local = {} }}", tomlValues(count));
        }
        return fmt::format("{{ local = {}, type = {} }}", tomlValues(count), tomlString(type.text));
    }
    case Struct:
        for (const auto& [type, values] : argument.fields) {
            fields.push_back(fmt::format("[{}, {}]", tomlString(type.text), tomlValues(values)));
        }
        return fmt::format("{{ struct = [{}] }}", fmt::join(fields, ", "));
    case Bytes:
        return fmt::format("{{ bytes = {} }}", tomlString(argument.text));
    case Sampler:
        return fmt::format("{{ sampler = {} }}", tomlString(argument.text));
    case Null:
        break;
    }
    return "{ null = true }";
}

std::string formatJobFile(const JobFile& job) {
    std::string text = fmt::format("schema = {}\n", jobSchema);
    TableWriter table(text, job.comments);
    table.add("source", job.sources);
    table.add("options", job.options);
    table.add("reference", job.reference);
    table.add("reference_grid", job.referenceGrid);
    table.add("reference_group", job.referenceGroup);
    table.add("verify", job.verify);
    if (job.tolerance) {
        table.addFormatted("tolerance", fmt::format("{{ relative = {}, absolute = {} }}",
                                                    job.tolerance->relative, job.tolerance->absolute));
    }
    table.add("bytes", job.bytes);
    table.add("flops", job.flops);
    table.add("constraints", job.constraints);
    if (job.exercise) {
        writeExercise(*job.exercise, text);
    }
    std::span<const JobAxis> sizes = job.sizes;
    if (job.hasDefaultSize) {
        // The first size is an `n` that the file did not give, and that only has its default. It is left out.
        // The reader adds it again, and the length of a data file may then still set it.
        sizes = sizes.subspan(1);
    }
    writeAxes("sizes", sizes, job.comments, text);
    writeAxes("parameters", job.parameters, /*comments=*/{}, text);
    for (const JobBuffer& buffer : job.buffers) {
        writeBuffer(buffer, text);
    }
    std::size_t endOfLoop = 0;
    for (std::size_t index = 0; index < job.launches.size(); ++index) {
        // The list of launches is flat, and a loop is a stretch of it. loopAt() finds one only at its first
        // launch.
        if (const JobLoop* loop = job.loopAt(index)) {
            writeLoop(*loop, text);
            endOfLoop = index + loop->launchCount;
        }
        writeLaunch(job.launches[index], /*isInLoop=*/index < endOfLoop, text);
    }
    for (const JobUnit& unit : job.linked) {
        text += "\n[[linked]]\n";
        const Comments none;
        TableWriter keys(text, none);
        keys.add("source", unit.source);
        keys.add("options", unit.options);
    }
    if (job.origin) {
        writeOrigin(*job.origin, text);
    }
    return text;
}

std::string withPathsMoved(const std::string& text,
                           const std::function<std::string(const std::string&)>& move) {
    // Parsing tells which entries are paths, and on which lines they are. Only those lines are then edited.
    const JobFile job = parseJobFile(text, "");
    std::vector<LocatedText> entries = job.sources;
    if (!job.referenceFile().empty()) {
        entries.push_back(job.reference);
    }
    if (job.exercise) {
        entries.push_back(job.exercise->solution);
        entries.push_back(job.exercise->expected);
    }
    entries.push_back(job.verify);
    for (const JobUnit& unit : job.linked) {
        entries.push_back(unit.source);
    }
    for (const JobBuffer& buffer : job.buffers) {
        entries.push_back(buffer.file);
        entries.push_back(buffer.expect);
    }
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    lines.emplace_back(); // The text ends with a line end.
    for (const LocatedText& entry : entries) {
        if (!entry.isGiven()) {
            continue;
        }
        std::string& line = lines.at(entry.line - 1);
        // The path may be in double or in single quotes.
        for (const std::string& quoted : {tomlString(entry.text), '\'' + entry.text + '\''}) {
            if (const std::size_t at = line.find(quoted); at != std::string::npos) {
                line.replace(at, quoted.size(), tomlString(move(entry.text)));
                break;
            }
        }
    }
    return fmt::to_string(fmt::join(lines, "\n"));
}

} // namespace kernelscope
