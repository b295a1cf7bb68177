#include "inspect/oclgrind_log.hpp"

#include "base/text.hpp"

#include <QRegularExpression>

namespace kernelscope {
namespace {

std::string faultKindOf(const std::string& headline) {
    const auto has = [&](const char* words) { return headline.find(words) != std::string::npos; };
    std::string memory;
    for (const char* space : {"global", "local", "private", "constant"}) {
        memory += has(fmt::format("{} memory", space).c_str()) ? fmt::format(" in {} memory", space) : "";
    }
    if (has("data race")) {
        return "data race" + memory;
    }
    if (has("Invalid read") || has("Invalid write")) {
        return fmt::format("out-of-bounds {}{}", has("read") ? "read" : "write", memory);
    }
    if (has("divergence")) {
        return "divergent barrier: not every work-item of the group reaches it";
    }
    if (has("ninitialized")) {
        return has("Controlflow")                    ? "a branch depends on an uninitialised value"
               : has("address used") || has("index") ? "an address depends on an uninitialised value"
                                                     : "uninitialised value stored" + memory;
    }
    static const QRegularExpression numbers(R"(\s*\(?\b(0x\w+|\d+)\b\)?)");
    return QString::fromStdString(lowerCase(headline)).remove(numbers).toStdString();
}

/// Reads "At line 9 (column 8) of my.cl:".
SourceLine placeIn(const std::string& line) {
    static const QRegularExpression place(R"(^At line (\d+).*? of (?:\./)*(.*):$)");
    const auto match = place.match(QString::fromStdString(line));
    return {match.captured(2).toStdString(), match.captured(1).toULongLong()};
}

void merge(Fault fault, std::vector<Fault>& faults) {
    if (fault.otherPlace && fault.otherPlace->line < fault.place.line) {
        std::swap(fault.place, *fault.otherPlace);
    }
    const auto known = std::ranges::find_if(faults, [&](const Fault& each) {
        return std::tie(each.kind, each.place, each.otherPlace) ==
               std::tie(fault.kind, fault.place, fault.otherPlace);
    });
    ++(known == faults.end() ? faults.emplace_back(std::move(fault)) : *known).reports;
}

/// The positions in OperationCounts that an instruction adds to.
std::vector<std::size_t> operationsOf(const QString& instruction) {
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
        positions.insert(positions.end(), instruction.contains(patterns.at(index)) ? 1 : 0, index);
    }
    return positions;
}

} // namespace

std::string Fault::describe() const {
    const std::string other =
        !otherPlace ? ""
        : *otherPlace == place
            ? ", between work-items on this line"
            : fmt::format(", with {}{}", otherPlace->file == place.file ? "line " : otherPlace->file + ':',
                          otherPlace->line);
    return fmt::format("{}{} ({} report{}{})", kind, other, reports, reports == 1 ? "" : "s",
                       example.empty() ? "" : "; first in " + example);
}

void addFaults(std::string_view log, std::vector<Fault>& faults) {
    std::optional<Fault> fault;
    // A report is an unindented headline followed by indented lines.
    for (std::size_t start = 0, end = 0; start < log.size(); start = end + 1) {
        end = std::min(log.find('\n', start), log.size());
        const std::string line(trimmed(log.substr(start, end - start)));
        if (line.empty() || line.starts_with("Oclgrind: ")) {
            continue;
        }
        if (log[start] != '\t' && log[start] != ' ') {
            if (auto finished = std::exchange(fault, Fault{faultKindOf(line)})) {
                merge(std::move(*finished), faults);
            }
        } else if (fault && line.starts_with("At line ")) {
            (fault->place.file.empty() ? fault->place : fault->otherPlace.emplace()) = placeIn(line);
        } else if (const auto at = line.find("Global(");
                   fault && fault->example.empty() && at != std::string::npos) {
            fault->example = "work-item " + line.substr(at + 7, line.find(')', at) - at - 7);
        }
    }
    if (fault) {
        merge(std::move(*fault), faults);
    }
}

OperationCounts countOperations(std::string_view output) {
    static const QRegularExpression counted(R"(^(\d[\d,. ']*) - (.*)$)");
    static const QRegularExpression notDigit(R"(\D)");
    OperationCounts counts{};
    bool isCounted = false;
    for (const std::string& line : split(output, '\n')) {
        if (line.starts_with("Instructions executed")) {
            // Skip KernelScope's own helper kernels.
            isCounted = !line.ends_with("'parallel_for':") && !line.ends_with("'check_waves':") &&
                        !line.ends_with("'kernelscope_types':");
        } else if (const auto match = counted.match(QString::fromStdString(line));
                   isCounted && match.hasMatch()) {
            for (const std::size_t position : operationsOf(match.captured(2))) {
                counts.at(position) += match.captured(1).remove(notDigit).toULongLong();
            }
        }
    }
    return counts;
}

} // namespace kernelscope
