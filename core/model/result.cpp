#include "model/result.hpp"

#include "model/statistics.hpp"

namespace kernelscope {
namespace {

void setExtent(Result::Count& x, Result::Count& y, Result::Count& z, const std::optional<Extent>& extent) {
    if (extent) {
        const Extent whole = extent->normalised();
        x = whole.x;
        y = whole.y;
        z = whole.z;
    }
}

void describeWorkload(const BuiltInWorkload& workload, Result& row) {
    const auto& [caseName, type, size, data, parameters] = workload.problem;
    const auto& [grid, group, wave, items] = workload.dispatch;
    row.caseName = caseName;
    row.variant = workload.variant;
    row.type = type;
    row.size = size;
    row.input = data.fileName.empty() ? nameOf(data.kind) : data.fileName;
    row.seed = data.values ? std::nullopt : std::optional(data.seed);
    row.parameters = parameterList(parameters);
    row.identity = data.digest;
    setExtent(row.gridX, row.gridY, row.gridZ, grid);
    setExtent(row.groupX, row.groupY, row.groupZ, group);
    row.wave = wave;
    row.items = items;
    row.automatic = {workload.variantIsAutomatic, !grid, !group, !wave, !items};
}

void describeWorkload(const UserWorkload& workload, Result& row) {
    row.caseName = workload.program->jobName;
    row.isFromJobFile = true;
    row.variant = fmt::to_string(fmt::join(workload.kernelNames(), "+"));
    row.type = workload.type;
    row.size = workload.size;
    row.input = workload.program->inputLabel;
    row.seed = workload.seed;
    row.parameters = parameterList(workload.point.parameters);
    row.sizes = parameterList(workload.point.sizes);
    row.identity = workload.identity;
    setExtent(row.groupX, row.groupY, row.groupZ, workload.point.group);
    // Without --group, the dispatch follows from the sizes and parameters, and does not identify a job.
    row.automatic = {.grid = true, .group = !workload.point.group, .wave = true, .items = true};
}

} // namespace

Result Result::of(const Job& job, const DeviceInfo& device) {
    Result row;
    row.version = KERNELSCOPE_VERSION;
    row.host = device.host;
    row.platform = device.platform;
    row.device = device.name;
    row.driver = device.driver;
    row.deviceIndex = device.index;
    std::visit([&](const auto& workload) { describeWorkload(workload, row); }, job.workload);
    row.source = job.customSource() != nullptr ? job.customSource()->label() : "";
    row.cache = job.method.cache;
    row.copyBack = job.method.copyBack;
    row.comment = job.comment;
    return row;
}

void Result::addNote(const std::string& note) {
    message += message.empty() || note.empty() ? note : "; " + note;
}

void Result::setLaunch(const Dispatch& dispatch, std::uint64_t itemsPerStep) {
    if (const auto asked = request().grid; asked && *asked != dispatch.grid) {
        askedGrid = asked;
    }
    setExtent(gridX, gridY, gridZ, dispatch.grid);
    setExtent(groupX, groupY, groupZ, dispatch.group);
    wave = dispatch.wave;
    items = itemsPerStep;
}

void Result::setTiming(Timing measured, Count bytesMoved) {
    const Summary summary = summarise(measured.samplesUs);
    sampleCount = measured.samplesUs.size();
    timing = std::make_shared<Timing>(std::move(measured));
    rounds = 1;
    minUs = summary.min;
    maxUs = summary.max;
    bytes = bytesMoved;
    setMedian({summary.median, summary.interval}, IntervalKind::Samples);
}

void Result::setMedian(const Estimate& microseconds, IntervalKind kind) {
    medianUs = microseconds.value;
    ciLowUs = microseconds.interval ? std::optional(microseconds.interval->low) : std::nullopt;
    ciHighUs = microseconds.interval ? std::optional(microseconds.interval->high) : std::nullopt;
    intervalKind = kind;
    // A launch shorter than one tick of the clock has no rate.
    if (microseconds.value > 0) {
        const double nanoseconds = microseconds.value * 1e3;
        gbPerS = bytes ? std::optional(static_cast<double>(*bytes) / nanoseconds) : std::nullopt;
        gelemPerS = static_cast<double>(size) / nanoseconds;
        gflopPerS = flops ? std::optional(static_cast<double>(*flops) / nanoseconds) : std::nullopt;
    }
}

void Result::setCopyRate(Real gbPerSOfCopy) {
    percentOfCopy = gbPerS && gbPerSOfCopy ? std::optional(100 * *gbPerS / *gbPerSOfCopy) : std::nullopt;
}

void Result::fail(Status failure, const std::string& cause) {
    status = failure;
    timing.reset();
    costs.reset();
    message = message.empty() ? cause : cause + "; " + message;
    for (Real* figure : {&medianUs, &ciLowUs, &ciHighUs, &minUs, &maxUs, &gbPerS, &gelemPerS, &gflopPerS,
                         &percentOfCopy, &hostSpeedup, &gain, &energyMj}) {
        figure->reset();
    }
    intervalKind.reset();
    unsteady = {};
}

void Result::fail(Status failure, const Diagnostic& cause) {
    fail(failure, cause.describe());
    causeInFile = cause.namesALine() ? std::make_shared<Diagnostic>(cause) : nullptr;
}

std::string Result::label() const {
    return fmt::format("{} {} {} {}", caseName, variant, nameOf(type), formatCount(size));
}

ParameterList Result::otherSizes() const {
    ParameterList others = sizes;
    std::erase_if(others, [](const Parameter& each) { return each.name == mainSizeName; });
    return others;
}

ParameterList Result::settings() const {
    ParameterList all = otherSizes();
    all.insert(all.end(), parameters.begin(), parameters.end());
    return all;
}

std::optional<Extent> Result::grid() const {
    return gridX ? std::optional(Extent{*gridX, gridY.value_or(1), gridZ.value_or(1)}) : std::nullopt;
}

std::optional<Extent> Result::group() const {
    return groupX ? std::optional(Extent{*groupX, groupY.value_or(1), groupZ.value_or(1)}) : std::nullopt;
}

DispatchSettings Result::request() const {
    const auto unless = [](bool isAutomatic, const auto& value) {
        return isAutomatic ? std::nullopt : value;
    };
    return {unless(automatic.grid, askedGrid ? askedGrid : grid()), unless(automatic.group, group()),
            unless(automatic.wave, wave), unless(automatic.items, items)};
}

std::string Result::dispatchText() const {
    return formatDispatch({grid(), group(), wave, items});
}

Result::Real Result::copyRate() const {
    if (gbPerS && percentOfCopy && *percentOfCopy > 0) {
        return *gbPerS * 100 / *percentOfCopy;
    }
    return std::nullopt;
}

} // namespace kernelscope
