#include "formats/axis_columns.hpp"

#include <QRegularExpression>

#include <set>

namespace kernelscope {
namespace {

constexpr std::string_view sizePrefix = "size_";
constexpr std::string_view parameterPrefix = "param_";
/// A file can mix the rows of any number of job files, so its width needs a limit. Further axes get no
/// column.
constexpr std::size_t maxAxisColumns = 1000;

void addAxisCells(ParameterList& cells, std::string_view prefix, const ParameterList& values) {
    for (const Parameter& each : values) {
        // A word in a results file that is not NAME=VALUE is kept as a parameter without a name.
        if (each.isNamed()) {
            cells.push_back({std::string(prefix) + each.name, each.value});
        }
    }
}

} // namespace

bool isAxisColumn(std::string_view name) {
    return name.starts_with(sizePrefix) || name.starts_with(parameterPrefix);
}

ParameterList axisCellsOf(const Result& row) {
    ParameterList cells;
    if (row.isFromJobFile) {
        addAxisCells(cells, sizePrefix, row.sizes);
        addAxisCells(cells, parameterPrefix, row.parameters);
    }
    return cells;
}

std::vector<std::string> axisColumnsOf(const std::deque<Result>& rows) {
    std::vector<std::string> names;
    std::set<std::string> seen;
    for (const Result& row : rows) {
        for (const Parameter& cell : axisCellsOf(row)) {
            if (names.size() < maxAxisColumns && seen.insert(cell.name).second) {
                names.push_back(cell.name);
            }
        }
    }
    return names;
}

bool isPlainNumber(const std::string& text) {
    // JSON's grammar of numbers. The limits on the digits keep a match from overflowing a double.
    static const QRegularExpression number(R"(\A-?(0|[1-9]\d{0,30})(\.\d+)?([eE][-+]?\d{1,2})?\z)");
    return number.match(QString::fromStdString(text)).hasMatch();
}

} // namespace kernelscope
