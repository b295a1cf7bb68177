#include "model/result.hpp"

#include "model/statistics.hpp"

namespace kernelscope {
namespace {

/// Leaves x, y and z as they are if there is no extent.
void setExtent(Result::Count& x, Result::Count& y, Result::Count& z, const std::optional<Extent>& extent) {
    if (extent) {
        const Extent whole = extent->normalised();
        x = whole.x;
        y = whole.y;
        z = whole.z;
    }
}

std::optional<Extent> extentOf(Result::Count x, Result::Count y, Result::Count z) {
    if (!x) {
        return std::nullopt;
    }
    return Extent{*x, y.value_or(1), z.value_or(1)};
}

/// The count per nanosecond, which equals billions per second, as in GB/s. Empty if the count is not known.
Result::Real rateOf(Result::Count count, double nanoseconds) {
    if (!count) {
        return std::nullopt;
    }
    return static_cast<double>(*count) / nanoseconds;
}

/// The two overloads of describeWorkload() copy into `row` what a job asks for: the problem, the kernel, and
/// the launch settings that the user gave. Result::setLaunch() later records the settings that were used.
void describeWorkload(const BuiltInWorkload& workload, Result& row) {
    const auto& [caseName, type, size, data, parameters] = workload.problem;
    const auto& [grid, group, wave, items] = workload.dispatch;
    row.caseName = caseName;
    row.variant = workload.variant;
    row.type = type;
    row.size = size;
    if (data.fileName.empty()) {
        row.input = nameOf(data.kind);
    } else {
        row.input = data.fileName;
    }
    // `data.values` holds the numbers of a data file. Without them the data is generated, and has a seed.
    if (!data.values) {
        row.seed = data.seed;
    }
    row.parameters = parameterList(parameters);
    row.identity = data.digest;
    setExtent(row.gridX, row.gridY, row.gridZ, grid);
    setExtent(row.groupX, row.groupY, row.groupZ, group);
    row.wave = wave;
    row.items = items;
    row.automatic = {.variant = workload.variantIsAutomatic,
                     .grid = !grid,
                     .group = !group,
                     .wave = !wave,
                     .items = !items};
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
    // A job file computes its dispatch from its sizes and parameters, so the dispatch adds nothing that tells
    // its jobs apart. It therefore counts as automatic, except for a group that --group has set.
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
    if (const CustomSource* custom = job.customSource()) {
        row.source = custom->label();
    }
    row.cache = job.method.cache;
    row.copyBack = job.method.copyBack;
    row.comment = job.comment;
    return row;
}

void Result::addNote(const std::string& note) {
    if (!message.empty() && !note.empty()) {
        message += "; ";
    }
    message += note;
}

void Result::setLaunch(const Dispatch& dispatch, std::uint64_t itemsPerStep) {
    if (const auto asked = givenDispatch().grid; asked && *asked != dispatch.grid) {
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
    if (microseconds.interval) {
        ciLowUs = microseconds.interval->low;
        ciHighUs = microseconds.interval->high;
    } else {
        ciLowUs.reset();
        ciHighUs.reset();
    }
    intervalKind = kind;
    // A launch shorter than one tick of the clock has no rate.
    if (microseconds.value > 0) {
        const double nanoseconds = microseconds.value * 1e3;
        gbPerS = rateOf(bytes, nanoseconds);
        gelemPerS = rateOf(size, nanoseconds);
        gflopPerS = rateOf(flops, nanoseconds);
    }
}

void Result::setCopyRate(Real gbPerSOfCopy) {
    if (gbPerS && gbPerSOfCopy) {
        percentOfCopy = 100 * *gbPerS / *gbPerSOfCopy;
    } else {
        percentOfCopy.reset();
    }
}

void Result::fail(Status failure, const std::string& cause) {
    status = failure;
    timing.reset();
    costs.reset();
    if (message.empty()) {
        message = cause;
    } else {
        message = cause + "; " + message;
    }
    for (Real* figure : {&medianUs, &ciLowUs, &ciHighUs, &minUs, &maxUs, &gbPerS, &gelemPerS, &gflopPerS,
                         &percentOfCopy, &hostSpeedup, &gain, &energyMj}) {
        figure->reset();
    }
    intervalKind.reset();
    unsteady = {};
}

void Result::fail(Status failure, const Diagnostic& cause) {
    fail(failure, cause.describe());
    if (cause.namesALine()) {
        causeInFile = std::make_shared<Diagnostic>(cause);
    } else {
        causeInFile.reset();
    }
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
    return extentOf(gridX, gridY, gridZ);
}

std::optional<Extent> Result::group() const {
    return extentOf(groupX, groupY, groupZ);
}

DispatchSettings Result::givenDispatch() const {
    DispatchSettings given;
    if (!automatic.grid) {
        given.grid = askedGrid;
        if (!given.grid) {
            given.grid = grid();
        }
    }
    if (!automatic.group) {
        given.group = group();
    }
    if (!automatic.wave) {
        given.wave = wave;
    }
    if (!automatic.items) {
        given.items = items;
    }
    return given;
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
