#include "answers/device_table_report.hpp"

#include "analysis/changes.hpp"
#include "analysis/status_words.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// Names the jobs on which the device does worst and best against the first.
Note noteOnRange(const DeviceTable& devices, std::size_t index) {
    const DeviceTable::Device& device = devices.devices()[index];
    std::vector<const DeviceTable::Line*> compared;
    for (const DeviceTable::Line& line : devices.lines()) {
        if (line.cells[index].speedUp) {
            compared.push_back(&line);
        }
    }
    Note note{.isVerbatim = true};
    if (devices.devices().size() > 2) {
        note.headline = device.label + ':';
    }
    if (compared.empty()) {
        note.text =
            fmt::format("No job has a time both here and on {}. Run the same cases and sizes on both.",
                        devices.devices().front().label);
        return note;
    }
    const auto describe = [&](const DeviceTable::Line* line) {
        const DeviceTable::Cell& cell = line->cells[index];
        return fmt::format("{} ({})", speedUpText(cell.speedUp, cell.isUnsteady), line->job);
    };
    const auto [worst, best] = std::ranges::minmax(
        compared, {}, [&](const DeviceTable::Line* line) { return line->cells[index].speedUp; });
    if (compared.size() == 1) {
        note.text = describe(best) + '.';
    } else {
        note.text =
            fmt::format("{} in the geometric mean of {} jobs, from {} to {}.",
                        speedUpText(device.meanSpeedUp), compared.size(), describe(worst), describe(best));
    }
    return note;
}

/// The jobs that have a time on every device.
std::vector<const DeviceTable::Line*> commonJobsOf(const DeviceTable& devices) {
    std::vector<const DeviceTable::Line*> common;
    for (const DeviceTable::Line& line : devices.lines()) {
        if (std::ranges::all_of(line.cells, [](const auto& cell) { return cell.speedUp.has_value(); })) {
            common.push_back(&line);
        }
    }
    return common;
}

/// Names the fastest device. The devices' own means may cover different jobs, so they cannot rank them.
std::string headlineOf(const DeviceTable& devices) {
    const std::vector<const DeviceTable::Line*> common = commonJobsOf(devices);
    if (common.empty()) {
        return "No job has a time on every device";
    }
    std::vector<std::pair<double, std::string>> ranking; // each device's geometric mean, and its label
    for (std::size_t index = 0; index < devices.devices().size(); ++index) {
        double sumOfLogarithms = 0;
        for (const DeviceTable::Line* line : common) {
            sumOfLogarithms += std::log(line->cells[index].speedUp.value_or(1));
        }
        ranking.emplace_back(std::exp(sumOfLogarithms / real(common.size())), devices.devices()[index].label);
    }
    std::ranges::sort(ranking, std::greater());
    const bool isTie = ranking[0].first < ranking[1].first * (1 + (defaultThresholdPercent / 100));
    if (isTie && ranking.size() == 2) {
        return "The two are about as fast";
    }
    if (isTie) {
        return fmt::format("{} and {} are fastest", ranking[0].second, ranking[1].second);
    }
    if (ranking.size() > 2) {
        return ranking[0].second + " is fastest";
    }
    // The figure below the headline is the second device's, so the headline speaks of that one too.
    const DeviceTable::Device& second = devices.devices().back();
    return fmt::format("{} is {}", second.label, second.meanSpeedUp > 1 ? "faster" : "slower");
}

std::vector<Caveat> caveatsOf(const DeviceTable& devices) {
    Tally tally;
    std::size_t failed = 0;
    std::size_t unsteady = 0;
    for (const DeviceTable::Line& line : devices.lines()) {
        for (const DeviceTable::Cell& cell : line.cells) {
            tally.add(cell.status);
            if (isFailure(cell.status)) {
                ++failed;
            }
            if (cell.isUnsteady) {
                ++unsteady;
            }
        }
    }
    std::vector<Caveat> caveats;
    const std::size_t common = commonJobsOf(devices).size();
    if (std::ranges::any_of(std::span(devices.devices()).subspan(1),
                            [&](const auto& device) { return device.comparedJobs > common; })) {
        caveats.push_back({"the means cover different jobs",
                           fmt::format("All devices have a time for {}", counted(common, "job"))});
    }
    if (failed > 0) {
        caveats.push_back({counted(failed, "result") + " failed", "The mean leaves such jobs out"});
    }
    if (const std::size_t unchecked = tally.countOf(Status::Unchecked); unchecked > 0) {
        caveats.push_back(
            {fmt::format("nothing has checked the output of {}", counted(unchecked, "result"))});
    }
    if (unsteady > 0) {
        caveats.push_back({fmt::format("the machine was unsteady for {} marked {}",
                                       counted(unsteady, "ratio"), unsteadyMark)});
    }
    return caveats;
}

} // namespace

std::string timeText(const DeviceTable::Cell& cell) {
    if (cell.medianUs && cell.status == Status::Unchecked) {
        return formatTime(*cell.medianUs) + ", unchecked";
    }
    if (cell.medianUs) {
        return formatTime(*cell.medianUs);
    }
    if (cell.row) {
        return statusWords(cell.status);
    }
    return "";
}

std::string speedUpText(std::optional<double> speedUp, bool isUnsteady) {
    if (!speedUp) {
        return "";
    }
    return fmt::format("{}{}×", isUnsteady ? unsteadyMark : "", formatRounded(*speedUp, 3));
}

Report reportOf(const DeviceTable& devices) {
    const std::vector<DeviceTable::Device>& all = devices.devices();
    if (all.size() < 2) {
        return Report::saying(Tone::Neutral, "There is only one device");
    }
    const bool isAnyCompared =
        std::ranges::any_of(std::span(all).subspan(1), &DeviceTable::Device::comparedJobs);
    Report report{.tone = Tone::Caution, .headline = "The devices have no job in common"};
    if (isAnyCompared) {
        report = {.headline = headlineOf(devices), .subject = "Speed-ups over " + all.front().label};
    }
    constexpr std::size_t mostFigures = 2;
    for (std::size_t index = 1; index < all.size(); ++index) {
        if (all[index].meanSpeedUp && all.size() <= mostFigures + 1) {
            report.figures.push_back({speedUpText(all[index].meanSpeedUp), all[index].label});
        }
        report.notes.push_back(noteOnRange(devices, index));
    }
    report.caveats = caveatsOf(devices);
    return report;
}

Table tableOf(const DeviceTable& devices) {
    Table table{.columns = {{"Job"}}};
    Table::Row means{{"Geometric mean"}};
    for (const DeviceTable::Device& device : devices.devices()) {
        table.columns.push_back({device.label, Table::Content::Numbers});
        means.cells.emplace_back();
        if (&device != &devices.devices().front()) {
            table.columns.push_back({"Speed-up", Table::Content::Numbers});
            means.cells.push_back(speedUpText(device.meanSpeedUp));
        }
    }
    for (const DeviceTable::Line& line : devices.lines()) {
        Table::Row row{{line.job}};
        for (const DeviceTable::Cell& cell : line.cells) {
            row.cells.push_back(timeText(cell));
            if (&cell != &line.cells.front()) {
                row.cells.push_back(speedUpText(cell.speedUp, cell.isUnsteady));
            }
            if (isFailure(cell.status)) {
                row.isHighlighted = true;
            }
        }
        table.rows.push_back(std::move(row));
    }
    table.rows.push_back(means);
    return table;
}

} // namespace kernelscope
