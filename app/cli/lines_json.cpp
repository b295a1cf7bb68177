#include "lines_json.hpp"

#include "formats/json_values.hpp"
#include "inspect/lines/line_findings.hpp"
#include "inspect/lines/line_weights.hpp"

#include <cmath>

namespace kernelscope {
namespace {

QJsonValue wholeNumber(double count) {
    return std::round(count);
}

QJsonObject accessJson(const AccessCost& access) {
    QJsonObject object{{"space", json(nameOf(access.space))},
                       {"operation", json(nameOf(access.operation))},
                       {"array", access.array.empty() ? QJsonValue() : json(access.array)},
                       {"requests", wholeNumber(access.requests)},
                       {"transactions", wholeNumber(access.transactions)},
                       {"ideal", wholeNumber(access.ideal)}};
    if (access.meetings > 0) {
        object["lanes_meeting"] = std::round(100 * access.meetings / access.requests) / 100;
    }
    return object;
}

QJsonValue shareJson(double share) {
    return std::round(1e4 * share) / 1e4;
}

QJsonObject lineJson(const LineCosts& costs, const LineCost& line, double totalWeight) {
    QJsonObject object{{"file", json(line.place.file)},
                       {"line", json(line.place.line)},
                       {"weight", shareJson(weightOf(costs, line) / totalWeight)},
                       {"active_share", shareJson(costs.activeShare(line))},
                       {"instructions", wholeNumber(line.instructions)},
                       {"barriers", wholeNumber(line.barriers)},
                       {"accesses", jsonList(line.accesses, accessJson)}};
    if (costs.source == CostSource::Hardware) {
        QJsonObject stalls;
        for (const Stall& stall : line.stalls) {
            stalls[QString::fromStdString(stall.reason)] = wholeNumber(stall.samples);
        }
        object["stalls"] = stalls;
    }
    return object;
}

QJsonObject launchJson(const CostedLaunch& launch) {
    QJsonObject object{{"kernel", json(launch.kernel)},
                       {"repeats", json(launch.repeats)},
                       {"groups", json(launch.groups)},
                       {"group_size", json(launch.groupSize)},
                       {"groups_seen", json(launch.seenGroups)}};
    if (const auto& counters = launch.counters) {
        object["counters"] = QJsonObject{{"cuda_us", counters->timeUs},
                                         {"opencl_us", counters->openclUs},
                                         {"occupancy_percent", counters->occupancyPercent},
                                         {"possible_occupancy_percent", counters->possibleOccupancyPercent},
                                         {"occupancy_limit", json(counters->occupancyLimit)},
                                         {"registers", counters->registers},
                                         {"read_bytes", counters->readBytes},
                                         {"written_bytes", counters->writtenBytes},
                                         {"l1_hit_percent", counters->l1HitPercent},
                                         {"l2_hit_percent", counters->l2HitPercent}};
    }
    return object;
}

} // namespace

std::string linesAsJson(const Result& row) {
    const LineCosts& costs = *row.costs;
    const double total = totalWeightOf(costs);
    const QJsonObject object{
        {"version", 1},
        {"source", json(nameOf(costs.source))},
        {"job", json(row.label())},
        {"settings", json(formatParameters(row.settings()))},
        {"dispatch", json(row.dispatchText())},
        {"status", json(nameOf(row.status))},
        {"bytes", row.bytes ? json(*row.bytes) : QJsonValue()},
        {"wave", json(costs.wave)},
        {"launches", jsonList(costs.launches, launchJson)},
        {"lines", jsonList(costs.lines, [&](const LineCost& line) { return lineJson(costs, line, total); })},
        {"findings", jsonList(findingsOf(costs),
                              [&](const LineFinding& finding) {
                                  return QJsonObject{{"file", json(finding.place.file)},
                                                     {"line", json(finding.place.line)},
                                                     {"kind", json(nameOf(finding.kind))},
                                                     {"weight", shareJson(finding.weight)},
                                                     {"text", json(finding.text(onlyFileOf(costs)))}};
                              })},
        {"notes", jsonList(costs.caveats, [](const Diagnostic& caveat) { return json(caveat.describe()); })}};
    return jsonText(object);
}

} // namespace kernelscope
