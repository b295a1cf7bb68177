#include "inspect/oclgrind_log.hpp"

#include "base/text.hpp"

#include <QRegularExpression>

namespace kernelscope {
namespace {

/// Rewords the first line of one of Oclgrind's reports, without its addresses and sizes.
std::string faultKindOf(const std::string& headline) {
    const auto has = [&](std::string_view words) { return headline.find(words) != std::string::npos; };
    std::string memory;
    for (const char* space : {"global", "local", "private", "constant"}) {
        if (has(fmt::format("{} memory", space))) {
            memory += fmt::format(" in {} memory", space);
        }
    }
    if (has("data race")) {
        return "data race" + memory;
    }
    if (has("Invalid read") || has("Invalid write")) {
        return fmt::format("out-of-bounds {}{}", has("read") ? "read" : "write", memory);
    }
    if (has("exceeds static array size")) {
        return "an index lies outside its array";
    }
    if (has("divergence")) {
        return "divergent barrier: not every work-item of the group reaches it";
    }
    if (has("ninitialized")) { // The first letter may be a capital or not.
        if (has("Controlflow")) {
            return "a branch depends on an uninitialised value";
        }
        if (has("address used") || has("index")) {
            return "an address depends on an uninitialised value";
        }
        return "uninitialised value stored" + memory;
    }
    // Any other report keeps its own words, without its numbers, so that repeats of it are merged.
    static const QRegularExpression numbers(R"(\s*\(?\b(0x\w+|\d+)\b\)?)");
    return QString::fromStdString(lowerCase(headline)).remove(numbers).toStdString();
}

/// Reads "At line 9 (column 8) of my.cl:".
SourceLine placeIn(const std::string& line) {
    static const QRegularExpression place(R"(^At line (\d+).*? of (?:\./)*(.*):$)");
    const auto match = place.match(QString::fromStdString(line));
    return {match.captured(2).toStdString(), match.captured(1).toULongLong()};
}

/// Reads the place in the source, or the work-item, from one of the indented lines of a report. A report's
/// second place is the other access of a data race.
void readDetail(const std::string& line, Fault& fault) {
    if (line.starts_with("At line ")) {
        if (fault.place.file.empty()) {
            fault.place = placeIn(line);
        } else {
            fault.otherPlace = placeIn(line);
        }
        return;
    }
    constexpr std::string_view opening = "Global(";
    const std::size_t position = line.find(opening);
    if (position != std::string::npos && fault.example.empty()) {
        const std::size_t first = position + opening.size();
        fault.example = "work-item " + line.substr(first, line.find(')', first) - first);
    }
}

/// Counts one report, under the fault of the same kind and places if there is one already.
void merge(Fault fault, std::vector<Fault>& faults) {
    // Put the earlier line first, so that a data race is one fault whichever access came first.
    if (fault.otherPlace && fault.otherPlace->line < fault.place.line) {
        std::swap(fault.place, *fault.otherPlace);
    }
    auto known = std::ranges::find_if(faults, [&](const Fault& each) {
        return std::tie(each.kind, each.place, each.otherPlace) ==
               std::tie(fault.kind, fault.place, fault.otherPlace);
    });
    if (known == faults.end()) {
        known = faults.insert(faults.end(), std::move(fault));
    }
    ++known->reports;
}

/// The positions in OperationCounts that an instruction adds to. `instruction` is its text in Oclgrind's
/// counts, such as "load global", or a call with the function's mangled name, in which AS1 stands for address
/// space 1.
std::vector<std::size_t> operationsOf(const QString& instruction) {
    // There is one pattern for each of countedOperations, in that order.
    // Address spaces are 1 (global), 2 (constant) and 3 (local). Struct copies appear as memcpy, whose name
    // gives the destination's address space and then the source's, as in p0.p1 or, from older compilers,
    // p0i8.p1i8.
    static const std::array patterns{
        QRegularExpression(R"(^load (global|constant)|vload.*AS[12]|memcpy\.p\d(i8)?\.p[12])"),
        QRegularExpression(R"(^store global|vstore.*AS1|mem(cpy|set)\.p1)"),
        QRegularExpression(R"(_Z\d+atom.*AS1)"),
        QRegularExpression(R"(^load local|vload.*AS3|memcpy\.p\d(i8)?\.p3)"),
        QRegularExpression(R"(^store local|vstore.*AS3|mem(cpy|set)\.p3)"),
        QRegularExpression(R"(_Z\d+atom.*AS3)"),
        QRegularExpression(R"(_Z\d+(work_group_)?barrier)")};
    std::vector<std::size_t> positions;
    for (std::size_t index = 0; index < patterns.size(); ++index) {
        if (instruction.contains(patterns.at(index))) {
            positions.push_back(index);
        }
    }
    return positions;
}

} // namespace

std::string Fault::describe() const {
    std::string text = kind;
    if (otherPlace == place) {
        text += ", between work-items on this line";
    } else if (otherPlace && otherPlace->file == place.file) {
        text += fmt::format(", with line {}", otherPlace->line);
    } else if (otherPlace) {
        text += fmt::format(", with {}:{}", otherPlace->file, otherPlace->line);
    }
    text += " (" + counted(reports, "report");
    if (!example.empty()) {
        text += "; first in " + example;
    }
    return text + ')';
}

void addFaults(std::string_view log, std::vector<Fault>& faults) {
    // The report that is being read. The next headline or the log's end completes it.
    std::optional<Fault> fault;
    // A report is an unindented headline followed by indented lines.
    for (std::size_t start = 0, end = 0; start < log.size(); start = end + 1) {
        end = std::min(log.find('\n', start), log.size());
        const std::string line(trimmed(log.substr(start, end - start)));
        if (line.empty() || line.starts_with("Oclgrind: ")) {
            continue;
        }
        const bool isHeadline = log[start] != '\t' && log[start] != ' ';
        if (isHeadline) {
            if (fault) {
                merge(std::move(*fault), faults);
            }
            fault = Fault{faultKindOf(line)};
        } else if (fault) {
            readDetail(line, *fault);
        }
    }
    if (fault) {
        merge(std::move(*fault), faults);
    }
}

OperationCounts countOperations(std::string_view output) {
    // Under a heading for each kernel, a line has the form "COUNT - INSTRUCTION". The count may have
    // separators between its thousands.
    static const QRegularExpression countLine(R"(^(\d[\d,. ']*) - (.*)$)");
    static const QRegularExpression notDigit(R"(\D)");
    OperationCounts counts{};
    bool isCountedKernel = false;
    for (const std::string& line : split(output, '\n')) {
        if (line.starts_with("Instructions executed")) {
            // Skip KernelScope's own helper kernels: that of parallelFor(), the self-test of wave operations,
            // and the probe that asks the compiler about the parameters' types.
            isCountedKernel = !line.ends_with("'parallel_for':") && !line.ends_with("'check_waves':") &&
                              !line.ends_with("'kernelscope_types':");
            continue;
        }
        const auto match = countLine.match(QString::fromStdString(line));
        if (isCountedKernel && match.hasMatch()) {
            for (const std::size_t position : operationsOf(match.captured(2))) {
                counts.at(position) += match.captured(1).remove(notDigit).toULongLong();
            }
        }
    }
    return counts;
}

} // namespace kernelscope
