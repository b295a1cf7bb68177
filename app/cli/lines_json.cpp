#include "lines_json.hpp"

#include "formats/json_writer.hpp"
#include "inspect/lines/line_findings.hpp"
#include "inspect/lines/line_weights.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// Rounds to four decimals.
double roundedShare(double share) {
    return std::round(1e4 * share) / 1e4;
}

/// One memory access in the source. A request is one execution of it by a wave. A transaction is a sector of
/// global memory, or a pass over the banks of local memory.
void writeAccess(JsonWriter& json, const AccessCost& access) {
    json.beginObject();
    json.member("space", nameOf(access.space));
    json.member("operation", nameOf(access.operation));
    json.memberOrNull("array", access.array);
    // The counts are for the whole job, and have fractions if they were scaled up from a sample of groups.
    // `ideal` is the fewest transactions that could have carried the same bytes.
    json.member("requests", std::round(access.requests));
    json.member("transactions", std::round(access.transactions));
    json.member("ideal", std::round(access.ideal));
    if (access.collidingLaneSum > 0) {
        // The most lanes of an atomic request that share one address, as a mean over the requests, rounded to
        // two decimals.
        json.member("lanes_meeting", std::round(100 * access.collidingLaneSum / access.requests) / 100);
    }
    json.endObject();
}

void writeLineCost(JsonWriter& json, const LineCosts& costs, const LineCost& line, double totalWeight) {
    json.beginObject();
    json.member("file", line.place.file);
    json.member("line", line.place.line);
    // The weight is the line's share of the sampled or modelled time. totalWeightOf() is never 0.
    json.member("weight", roundedShare(weightOf(costs, line) / totalWeight));
    json.member("active_share", roundedShare(costs.activeShare(line)));
    json.member("instructions", std::round(line.instructions));
    json.member("barriers", std::round(line.barriers));
    json.beginList("accesses");
    for (const AccessCost& access : line.accesses) {
        writeAccess(json, access);
    }
    json.endList();
    if (costs.source == CostSource::Hardware) {
        // The profiler samples the waves at intervals. This counts the samples by what the wave waited for.
        json.beginObject("stalls");
        for (const Stall& stall : line.stalls) {
            json.member(stall.reason, std::round(stall.samples));
        }
        json.endObject();
    }
    json.endObject();
}

/// One launch, which also stands for its identical repeats. `seenGroups` is how many of its groups were
/// simulated or measured. `counters` exist only for the hardware, where the launch runs through both OpenCL
/// and CUDA.
void writeCostedLaunch(JsonWriter& json, const CostedLaunch& launch) {
    json.beginObject();
    json.member("kernel", launch.kernel);
    json.member("repeats", launch.repeats);
    json.member("groups", launch.groups);
    json.member("group_size", launch.groupSize);
    json.member("groups_seen", launch.seenGroups);
    if (const auto& counters = launch.counters) {
        json.beginObject("counters");
        json.member("cuda_us", counters->timeUs);
        json.member("opencl_us", counters->openclUs);
        json.member("occupancy_percent", counters->occupancyPercent);
        json.member("possible_occupancy_percent", counters->possibleOccupancyPercent);
        json.member("occupancy_limit", counters->occupancyLimit);
        json.member("registers", counters->registers);
        json.member("read_bytes", counters->readBytes);
        json.member("written_bytes", counters->writtenBytes);
        json.member("l1_hit_percent", counters->l1HitPercent);
        json.member("l2_hit_percent", counters->l2HitPercent);
        json.endObject();
    }
    json.endObject();
}

void writeLineFinding(JsonWriter& json, const LineCosts& costs, const LineFinding& finding) {
    json.beginObject();
    json.member("file", finding.place.file);
    json.member("line", finding.place.line);
    json.member("kind", nameOf(finding.kind));
    json.member("weight", roundedShare(finding.weight));
    json.member("text", finding.text(onlyFileOf(costs)));
    json.endObject();
}

} // namespace

std::string linesAsJson(const Result& row) {
    const LineCosts& costs = *row.costs;
    JsonWriter json;
    json.beginObject();
    json.member("version", 1);
    json.member("source", nameOf(costs.source));
    json.member("job", row.label());
    json.member("settings", formatParameters(row.settings()));
    json.member("dispatch", row.dispatchText());
    json.member("status", nameOf(row.status));
    json.member("bytes", row.bytes);
    json.member("wave", costs.wave);

    json.beginList("launches");
    for (const CostedLaunch& launch : costs.launches) {
        writeCostedLaunch(json, launch);
    }
    json.endList();

    json.beginList("lines");
    const double totalWeight = totalWeightOf(costs);
    for (const LineCost& line : costs.lines) {
        writeLineCost(json, costs, line, totalWeight);
    }
    json.endList();

    json.beginList("findings");
    for (const LineFinding& finding : findingsOf(costs)) {
        writeLineFinding(json, costs, finding);
    }
    json.endList();

    json.beginList("notes");
    for (const Diagnostic& caveat : costs.caveats) {
        json.value(caveat.describe());
    }
    json.endList();

    json.endObject();
    return json.takeText();
}

} // namespace kernelscope
