#include "analysis/device_table.hpp"

#include "analysis/device_names.hpp"
#include "analysis/findings.hpp"
#include "base/reorder.hpp"

#include <cmath>
#include <ranges>

namespace kernelscope {
namespace {

/// The rows of one column, by the number of their job.
struct TableColumn {
    const Result* example = nullptr; ///< Any of its rows, which describes the device.
    std::string origin;
    std::map<std::size_t, std::size_t> rowByJob;
};

/// The series know a device once for each run or file that has rows of it, and each of those is a part. If a
/// run repeats a job, the repeat goes to a further part. The key is the series' device and that count.
using Parts = std::map<std::pair<std::size_t, std::size_t>, TableColumn>;

/// The texts that tell a job from the others. They hold what the user asked for, since `auto` picks other
/// variants and dispatches on other devices.
FacetNumbering::Facets jobFacetsOf(const Result& row) {
    std::string name = row.caseName;
    std::string dispatch = formatDispatch(row.givenDispatch());
    ParameterList settings = row.settings();
    // Each device has its own winner of a search.
    if (row.isOfSearch()) {
        name += " tuned";
        dispatch.clear();
        if (row.isFromJobFile) {
            settings = row.otherSizes();
        }
    } else if (!row.automatic.variant && !row.isFromJobFile) {
        name += ' ' + row.variant;
    }
    return {fmt::format("{} {} {}", name, nameOf(row.type), formatCount(row.size)),
            formatParameters(settings),
            row.input,
            fmt::format("seed {}", row.seed.value_or(0)),
            dispatch,
            nameOf(row.cache),
            row.copyBack ? "with copy-back" : "",
            row.source};
}

/// Tells jobs apart that have the same facets but not the same identity, as when a job file or its data has
/// changed between two runs.
class JobVersions {
public:
    /// Empty for the first identity with these facets, and "version 2" for the next.
    std::string versionOf(const Result& row, const FacetNumbering::Facets& facets) {
        // Older rows have no identity, and a winner's includes the parameters that its search chose.
        if (row.identity.empty() || row.isOfSearch()) {
            return "";
        }
        auto& numbers = numbersByFacets_[facets];
        const std::size_t number = numbers.try_emplace(row.identity, numbers.size() + 1).first->second;
        if (number == 1) {
            return "";
        }
        return fmt::format("version {}", number);
    }

private:
    std::map<FacetNumbering::Facets, std::map<std::string, std::size_t>> numbersByFacets_;
};

bool areOfOneDevice(const TableColumn& one, const TableColumn& other) {
    return deviceKeyOf(*one.example) == deviceKeyOf(*other.example) &&
           one.example->driver == other.example->driver;
}

/// Joins the columns that belong to one device, as long as they have no job in common.
std::vector<TableColumn> joinedByDevice(const Parts& parts) {
    std::vector<TableColumn> columns;
    for (const TableColumn& part : parts | std::views::values) {
        const auto hasRoom = [&](const TableColumn& column) {
            return areOfOneDevice(column, part) &&
                   std::ranges::none_of(part.rowByJob | std::views::keys,
                                        [&](std::size_t job) { return column.rowByJob.contains(job); });
        };
        if (const auto column = std::ranges::find_if(columns, hasRoom); column != columns.end()) {
            column->rowByJob.insert(part.rowByJob.begin(), part.rowByJob.end());
        } else {
            columns.push_back(part);
        }
    }
    return columns;
}

/// Labels each column with `nameOfDevice`, and with whatever else tells it from those of the same name.
std::vector<std::string> labelsOf(const std::vector<TableColumn>& columns,
                                  std::string (*nameOfDevice)(const std::string&, const std::string&)) {
    FacetNumbering numbering;
    std::vector<FacetNumbering::Facets> facets;
    for (const TableColumn& column : columns) {
        const Result& row = *column.example;
        const auto columnsOfDevice = std::ranges::count_if(
            columns, [&](const TableColumn& other) { return areOfOneDevice(column, other); });
        facets.push_back({nameOfDevice(row.device, row.host), row.device, row.driver, row.host,
                          fmt::format("no. {}", row.deviceIndex.value_or(0)),
                          columnsOfDevice > 1 ? column.origin : ""});
        numbering.numberOf(facets.back());
    }
    std::vector<std::string> labels;
    labels.reserve(facets.size());
    for (const FacetNumbering::Facets& each : facets) {
        labels.push_back(numbering.label(each, /*alwaysShown=*/1));
    }
    return labels;
}

DeviceTable::Cell cellOf(const TableColumn& column, std::size_t job, const std::deque<Result>& rows) {
    const auto entry = column.rowByJob.find(job);
    if (entry == column.rowByJob.end()) {
        return {};
    }
    const Result& row = rows[entry->second];
    DeviceTable::Cell cell{.row = entry->second, .status = row.status, .isUncertain = hasUncertainTime(row)};
    if (isMeasured(row.status) && row.medianUs > 0) {
        cell.medianUs = row.medianUs;
    }
    return cell;
}

} // namespace

DeviceTable::DeviceTable(const ShownRows& shown) {
    Parts parts;
    JobVersions versions;
    FacetNumbering jobs;
    // For each job: the first job of its case, its size, and its own number.
    std::vector<std::tuple<std::size_t, std::uint64_t, std::size_t>> order;
    std::map<std::string, std::size_t> firstJobs;
    for (const std::size_t index : shown.indices()) {
        const Result& row = shown.rows()[index];
        if (row.status == Status::Cancelled || row.isNonWinningSearchRow()) {
            continue;
        }
        FacetNumbering::Facets facets = jobFacetsOf(row);
        facets.push_back(versions.versionOf(row, facets));
        const std::size_t job = jobs.numberOf(facets);
        if (job == order.size()) {
            order.emplace_back(firstJobs.try_emplace(row.caseName, job).first->second, row.size, job);
        }
        const std::size_t device = shown.series().deviceOf(index);
        std::size_t repeat = 0;
        while (parts[{device, repeat}].rowByJob.contains(job)) {
            ++repeat;
        }
        TableColumn& part = parts[{device, repeat}];
        if (part.example == nullptr) {
            part = {.example = &row, .origin = shown.series().originOf(device)};
            if (repeat > 0) {
                part.origin = trimmed(fmt::format("{} repeat {}", part.origin, repeat));
            }
        }
        part.rowByJob[job] = index;
    }
    const std::vector<TableColumn> columns = joinedByDevice(parts);
    const std::vector<std::string> labels = labelsOf(columns, deviceTitle);
    const std::vector<std::string> fullNames = labelsOf(columns, fullDeviceTitle);
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const Result& row = *columns[index].example;
        devices_.push_back({labels[index], fullNames[index], deviceKeyOf(row), row.host == recordedHost});
    }
    std::ranges::sort(order);
    for (const auto& [firstOfCase, size, job] : order) {
        Line line{jobs.label(jobs.facetsOf(job), /*alwaysShown=*/1)};
        for (const TableColumn& column : columns) {
            line.cells.push_back(cellOf(column, job, shown.rows()));
        }
        lines_.push_back(std::move(line));
    }
    moveToEndIf(lines_, [](const Line& line) {
        return std::ranges::count_if(line.cells, [](const Cell& cell) { return cell.row.has_value(); }) < 2;
    });
    computeSpeedUps();
}

void DeviceTable::putFirst(std::size_t device) {
    const auto moveToFront = [device](auto& items) {
        const auto item = items.begin() + static_cast<std::ptrdiff_t>(device);
        std::rotate(items.begin(), item, std::next(item));
    };
    moveToFront(devices_);
    for (Line& line : lines_) {
        moveToFront(line.cells);
    }
    computeSpeedUps();
}

void DeviceTable::computeSpeedUps() {
    for (std::size_t index = 0; index < devices_.size(); ++index) {
        double sumOfLogarithms = 0;
        std::size_t count = 0;
        for (Line& line : lines_) {
            const Cell& first = line.cells.front();
            Cell& cell = line.cells[index];
            cell.speedUp.reset();
            cell.isUnsteady = false;
            if (first.medianUs && cell.medianUs) {
                const double speedUp = *first.medianUs / *cell.medianUs;
                cell.speedUp = speedUp;
                cell.isUnsteady = index > 0 && (first.isUncertain || cell.isUncertain);
                sumOfLogarithms += std::log(speedUp);
                ++count;
            }
        }
        Device& device = devices_[index];
        device.comparedJobs = count;
        device.meanSpeedUp.reset();
        if (count > 0) {
            device.meanSpeedUp = std::exp(sumOfLogarithms / real(count));
        }
    }
}

} // namespace kernelscope
