#include "recording/control/orders.hpp"

#include "base/includes.hpp"
#include "formats/files.hpp"
#include "formats/source_file.hpp"
#include "recording/control/captured_code.hpp"

#include <QDir>

#include <ranges>

namespace kernelscope {
namespace {

using ksr::Kind;
using ksr::Record;

/// A copy of an override's headers, for the driver in the program to read.
///
/// Drivers look in the program's working folder first, where the unedited headers may lie. So each #include
/// is rewritten to name the copy by its whole path.
class HeaderCopies {
public:
    HeaderCopies(const IncludeFiles& includes, std::string root)
        : includes_(includes), root_(std::move(root)) {
        for (const auto& [path, text] : includes_.texts) {
            writeWithFolders(root_ + path, redirected(text, path));
        }
    }

    /// `unit` with the copies in place of its headers. It is a source in the first of the include folders.
    LinkedUnit adapted(const LinkedUnit& unit) {
        LinkedUnit result{redirected(unit.text, includes_.folders.front() + "/source"), unit.options};
        // The paths change with each run, and options are part of the key of a driver's cache. So the folders
        // are named only if an #include could not be rewritten.
        if (!hasMacroInclude_) {
            return result;
        }
        for (std::size_t index = 0; index < includes_.folders.size(); ++index) {
            // Not every driver takes a path with spaces, so each folder gets a link.
            const std::string link = fmt::format("{}-{}", root_, index);
            QFile::link(QString::fromStdString(root_ + includes_.folders[index]),
                        QString::fromStdString(link));
            result.options += " -I " + link;
        }
        return result;
    }

private:
    /// The path of the file that `name` stands for in the file `includer`. Empty if there is no copy of it.
    [[nodiscard]] std::string pathOf(std::string_view name, const std::string& includer,
                                     bool isQuoted) const {
        std::vector<std::string> places;
        if (isQuoted) {
            places.push_back(pathBeside(includer, name));
        }
        for (const std::string& folder : includes_.folders) {
            places.push_back(pathBeside(folder + '/', name));
        }
        const auto found = std::ranges::find_if(
            places, [&](const std::string& place) { return includes_.texts.contains(place); });
        return found == places.end() ? "" : *found;
    }

    std::string redirected(const std::string& text, const std::string& path) {
        const auto includes = possibleIncludesOf(text);
        hasMacroInclude_ = hasMacroInclude_ || includes.includesByMacro;
        std::string result;
        std::size_t copied = 0;
        // Each name is a view into `text`, and follows its opening quote or bracket.
        for (const std::string_view name : includes.names) {
            const auto start = static_cast<std::size_t>(name.data() - text.data());
            const std::string found = pathOf(name, path, /*isQuoted=*/text[start - 1] == '"');
            if (!found.empty() && start >= copied) {
                result += text.substr(copied, start - copied) + root_ + found;
                copied = start + name.size();
            }
        }
        return result + text.substr(copied);
    }

    const IncludeFiles& includes_;
    std::string root_; ///< Each copy's path is this, followed by the whole path of its original.
    bool hasMacroInclude_ = false;
};

/// The records that begin an order, and say which launches it is for.
std::string matchRecordsOf(const LaunchFilter& launches) {
    const Extent grid = launches.grid.value_or(Extent{0, 0, 0});
    return Record{Kind::Match,
                  {grid.x, grid.y, grid.z, launches.sourceHash, launches.optionsHash},
                  launches.kernel}
               .encoded() +
           Record{Kind::OnDevice, {}, launches.device}.encoded();
}

std::string codeRecordsOf(const OverrideOrder::Code& code, const std::string& headersFolder) {
    HeaderCopies headers(code.includes, headersFolder);
    std::vector<LinkedUnit> units{code.main};
    units.insert(units.end(), code.includes.linked.begin(), code.includes.linked.end());
    std::string records = Record{Kind::UseKernel, {}, code.kernel}.encoded();
    for (LinkedUnit& unit : units) {
        if (!code.includes.folders.empty()) {
            unit = headers.adapted(unit);
        }
        records += Record{Kind::UseSource, {}, unit.text}.encoded() +
                   Record{Kind::Options, {}, unit.options}.encoded();
    }
    const auto prints = [](const std::string& text) { return text.find("printf") != std::string::npos; };
    if (std::ranges::any_of(units, prints, &LinkedUnit::text) ||
        std::ranges::any_of(code.includes.texts | std::views::values, prints)) {
        records += Record{Kind::Prints}.encoded();
    }
    if (code.addsProgramsOptions) {
        records += Record{Kind::AddProgramsOptions}.encoded();
    }
    return records;
}

/// `argument` counts from 1, and is 0 for a column that serves any buffer of its type.
std::string recordOfColumn(std::size_t argument, const BufferColumn& column) {
    ksr::NumberKind kind = ksr::NumberKind::Unsigned;
    if (isFloat(column.type)) {
        kind = ksr::NumberKind::Float;
    } else if (withoutSign(column.type) != column.type) {
        kind = ksr::NumberKind::Signed;
    }
    return Record{Kind::Compare,
                  {argument, static_cast<std::uint64_t>(kind), byteSize(column.type), column.offset,
                   column.stride, std::bit_cast<std::uint64_t>(column.tolerance.relative),
                   std::bit_cast<std::uint64_t>(column.tolerance.absolute)}}
        .encoded();
}

std::string checkRecordsOf(const OverrideOrder& order) {
    if (order.isUnchecked) {
        return Record{Kind::Unchecked}.encoded();
    }
    std::string records;
    for (const ElementType type : {ElementType::F16, ElementType::F32, ElementType::F64}) {
        records +=
            recordOfColumn(0, {.type = type, .stride = byteSize(type), .tolerance = usualTolerance(type)});
    }
    for (const auto& [argument, columns] : order.columnsByArgument) {
        for (const BufferColumn& column : columns) {
            records += recordOfColumn(argument + 1, column);
        }
    }
    return records;
}

std::string recordsOf(const OverrideOrder& order, const std::string& headersFolder) {
    std::string records = matchRecordsOf(order.launches);
    for (const auto& [path, hash] : order.launches.headerHashes) {
        records += Record{Kind::OnHeader, {hash}, path}.encoded();
    }
    for (const auto& [index, bytes] : order.argumentValues) {
        records += Record{Kind::OnArgument, {index}, bytes}.encoded();
    }
    if (const std::optional<Extent>& grid = order.grid) {
        records += Record{Kind::UseGrid, {order.dimensions, grid->x, grid->y, grid->z}}.encoded();
    }
    if (const std::optional<Extent>& group = order.group) {
        records += Record{Kind::UseGroup, {group->x, group->y, group->z}}.encoded();
    }
    if (order.code) {
        records += codeRecordsOf(*order.code, headersFolder);
    }
    for (const OverrideOrder::Argument& argument : order.arguments) {
        if (argument.programsIndex) {
            records += Record{Kind::UseArgument, {*argument.programsIndex + 1}}.encoded();
        } else {
            records += Record{Kind::UseArgument, {0, argument.size}, argument.bytes}.encoded();
        }
    }
    return records + checkRecordsOf(order);
}

} // namespace

OverrideOrder orderOf(const Override& entry, const std::vector<std::string>& includeFolders) {
    OverrideOrder order{.launches = entry.launches, .group = entry.group, .isUnchecked = entry.isUnchecked};
    if (!entry.source.empty()) {
        const CustomSource source = readSource(entry.source, /*text=*/{}, {.includeFolders = includeFolders});
        // With this option, the driver tells the recorder which buffers hold floats.
        order.code = OverrideOrder::Code{
            entry.launches.kernel, LinkedUnit{source.text + '\n', "-cl-kernel-arg-info"}, source.includes,
            /*addsProgramsOptions=*/true};
    }
    return order;
}

void writeOrders(const std::string& folder, std::span<const OverrideOrder> overrides,
                 std::span<const CaptureOrder> captures) {
    std::string records;
    for (std::size_t index = 0; index < overrides.size(); ++index) {
        records += recordsOf(overrides[index], fmt::format("{}/headers-{}", folder, index));
    }
    for (const auto& [launches, number] : captures) {
        records += matchRecordsOf(launches) + Record{Kind::Capture, {number}}.encoded();
    }
    writeFileAtomically(folder + ksr::ordersName, records);
}

} // namespace kernelscope
