// Finds the latest sweep among the results, and lays it out as a table for plotting. "Grid" in the names here
// means that table, and not the grid of a launch, which is only one of the settings that can be swept. The
// rows of the sweep are called its members.

#include "analysis/sweep_grid.hpp"

#include <cmath>
#include <functional>
#include <ranges>

namespace kernelscope {
namespace {

/// A value on an axis. Numbers sort as numbers, and come after "auto".
struct Level {
    std::array<double, 3> numbers{}; ///< The sort key: an extent's z, y and x, or a parameter's value.
    std::string text;

    bool operator<(const Level& other) const {
        return std::tie(numbers, text) < std::tie(other.numbers, other.text);
    }
};

/// Returns a row's value on one axis.
using Coordinate = std::function<Level(const Result&)>;

Level levelOf(const std::optional<Extent>& extent) {
    if (!extent) {
        return {{}, "auto"};
    }
    return {{static_cast<double>(extent->z), static_cast<double>(extent->y), static_cast<double>(extent->x)},
            formatExtent(*extent)};
}

/// A single number, such as a wave size, sorts and prints like an extent of one dimension.
Level levelOf(const Result::Count& count) {
    std::optional<Extent> extent;
    if (count) {
        extent = Extent{*count};
    }
    return levelOf(extent);
}

/// The level of a job file's parameter. Values that are not finite numbers sort as 0, and then by their text.
Level parameterLevel(const std::string& name, const Result& row) {
    for (const auto& [each, text] : row.parameters) {
        if (each == name) {
            const auto number = static_cast<double>(parseNumber(text).value_or(0));
            if (!std::isfinite(number)) {
                return {.text = text};
            }
            return {{number}, text};
        }
    }
    return {};
}

/// Returns the settings that can be swept, each with its name, and with the most useful axes first. `sample`
/// is any row of the sweep, and supplies the names of a job file's parameters.
std::vector<std::pair<std::string, Coordinate>> coordinatesOf(const Result& sample) {
    std::vector<std::pair<std::string, Coordinate>> coordinates;
    if (sample.isFromJobFile) {
        // A parameter has no name if a results file held a word that is not NAME=VALUE.
        for (const auto& [name, value] : sample.parameters | std::views::filter(&Parameter::isNamed)) {
            coordinates.emplace_back(name, std::bind_front(parameterLevel, name));
        }
    }
    // givenDispatch() has only what was not left to `auto`, so all automatic choices share one level.
    coordinates.emplace_back("group", [](const Result& row) { return levelOf(row.givenDispatch().group); });
    coordinates.emplace_back("items", [](const Result& row) { return levelOf(row.givenDispatch().items); });
    coordinates.emplace_back("wave", [](const Result& row) { return levelOf(row.givenDispatch().wave); });
    coordinates.emplace_back("grid", [](const Result& row) { return levelOf(row.givenDispatch().grid); });
    coordinates.emplace_back("variant", [](const Result& row) {
        return Level{{}, row.automatic.variant ? automaticVariant : row.variant};
    });
    return coordinates;
}

/// Whether the two solve the same problem on the same device, and differ only in what a grid can show.
bool areOfOneSweep(const Result& one, const Result& other) {
    const auto problemOf = [](const Result& row) {
        return std::tie(row.caseName, row.type, row.size, row.input, row.seed, row.source, row.cache,
                        row.copyBack, row.device, row.deviceIndex, row.driver, row.host);
    };
    const auto namedCountOf = [](const Result& row) {
        return std::ranges::count_if(row.parameters, &Parameter::isNamed);
    };
    // `size` is the main size, n. otherSizes() are a job file's further named sizes.
    if (problemOf(one) != problemOf(other) || one.otherSizes() != other.otherSizes()) {
        return false;
    }
    // Both rows must leave the same settings to `auto`, unless both are candidates of a tuning search.
    const bool areOfSearch = one.isOfSearch() && other.isOfSearch();
    if (one.automatic != other.automatic && !areOfSearch) {
        return false;
    }
    // A job file's parameters are axes, but a built-in case's are part of the problem.
    if (one.isFromJobFile) {
        return namedCountOf(one) == namedCountOf(other);
    }
    return one.parameters == other.parameters;
}

/// An axis, and the position on it of each row in the sweep.
struct Placement {
    SweepGrid::Axis axis;
    std::vector<std::size_t> positions;
};

/// Builds one axis. `members` holds the indices in `rows` of the sweep's rows, and the positions that are
/// returned are in the same order.
Placement placeOnAxis(const std::string& name, const Coordinate& coordinate, const std::deque<Result>& rows,
                      std::span<const std::size_t> members) {
    std::map<Level, std::vector<std::size_t>> membersByLevel;
    for (std::size_t member = 0; member < members.size(); ++member) {
        membersByLevel[coordinate(rows[members[member]])].push_back(member);
    }
    Placement placement{{name, {}}, std::vector<std::size_t>(members.size())};
    for (const auto& [level, membersOnLevel] : membersByLevel) {
        for (const std::size_t member : membersOnLevel) {
            placement.positions[member] = placement.axis.levels.size();
        }
        placement.axis.levels.push_back(level.text);
    }
    return placement;
}

/// A sort key. A tuning winner comes first, then measured rows by time, then failures, then the rest.
auto rankOf(const Result& row) {
    const bool isTimed = isMeasured(row.status) && row.medianUs;
    return std::tuple(row.tuning != TuningRole::Winner, !isTimed, !isFailure(row.status), row.medianUs);
}

/// Lays out the rows whose indices are in `members`. The grid is empty if they differ in no setting.
SweepGrid gridOf(const std::deque<Result>& rows, std::span<const std::size_t> members,
                 std::span<const std::string> wantedAxes) {
    SweepGrid grid;
    // A setting was swept if the rows have more than one value of it.
    std::vector<Placement> swept;
    for (const auto& [name, coordinate] : coordinatesOf(rows[members.front()])) {
        if (Placement placement = placeOnAxis(name, coordinate, rows, members);
            placement.axis.levels.size() > 1) {
            grid.sweptNames.push_back(name);
            swept.push_back(std::move(placement));
        }
    }
    if (swept.empty()) {
        return {};
    }
    // Move the wanted axes to the front, and drop all but the first two.
    for (std::size_t axisIndex = 0; axisIndex < std::min(wantedAxes.size(), swept.size()); ++axisIndex) {
        const auto wanted = std::ranges::find_if(
            swept, [&](const Placement& each) { return each.axis.name == wantedAxes[axisIndex]; });
        if (wanted != swept.end()) {
            std::swap(swept[axisIndex], *wanted);
        }
    }
    swept.resize(std::min<std::size_t>(swept.size(), 2));

    // Put each row into the cell at its x and y. Of several rows in one cell, the best-ranked stays.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> rowByCell;
    for (std::size_t member = 0; member < members.size(); ++member) {
        std::pair<std::size_t, std::size_t> cell{swept[0].positions[member], 0};
        if (swept.size() > 1) {
            cell.second = swept[1].positions[member];
        }
        const std::size_t row = members[member];
        if (!rowByCell.contains(cell) || rankOf(rows[row]) < rankOf(rows[rowByCell.at(cell)])) {
            rowByCell[cell] = row;
        }
    }
    // List the cells, and find the best among those that were measured.
    for (const auto& [at, row] : rowByCell) {
        grid.cells.push_back({at.first, at.second, row});
        if (isMeasured(rows[row].status) &&
            (!grid.best || rankOf(rows[row]) < rankOf(rows[grid.best->row]))) {
            grid.best = grid.cells.back();
        }
    }
    for (Placement& placement : swept) {
        grid.axes.push_back(std::move(placement.axis));
    }
    return grid;
}

} // namespace

SweepGrid findSweep(const std::deque<Result>& rows, std::span<const std::size_t> newestFirst,
                    std::span<const std::string> wantedAxes) {
    // `rest` holds the rows that may still belong to a sweep, newest first. A built-in case's row is among
    // them only if the user gave some of its dispatch.
    std::vector<std::size_t> rest;
    for (const std::size_t row : newestFirst) {
        if (rows[row].isFromJobFile || rows[row].givenDispatch() != DispatchSettings()) {
            rest.push_back(row);
        }
    }
    // Take the rows that are of one sweep with the newest remaining row. If nothing varies among them, drop
    // them and try again with the rest.
    constexpr int mostAttempts = 20;
    for (int attempt = 0; attempt < mostAttempts && !rest.empty(); ++attempt) {
        std::vector<std::size_t> members;
        std::vector<std::size_t> others;
        for (const std::size_t row : rest) {
            if (areOfOneSweep(rows[row], rows[rest.front()])) {
                members.push_back(row);
            } else {
                others.push_back(row);
            }
        }
        if (SweepGrid grid = gridOf(rows, members, wantedAxes); !grid.axes.empty()) {
            return grid;
        }
        rest = std::move(others);
    }
    return {};
}

} // namespace kernelscope
