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

} // namespace

Result Result::of(const Job& job, const DeviceInfo& device) {
    const DataSource& data = job.problem.data;
    Result result;
    result.version = KERNELSCOPE_VERSION;
    result.host = device.host;
    result.platform = device.platform;
    result.device = device.name;
    result.driver = device.driver;
    result.deviceIndex = device.index;
    result.caseName = job.problem.caseName;
    result.isFromJobFile = job.file != nullptr;
    result.variant = job.variant;
    result.type = job.problem.type;
    result.size = job.problem.size;
    result.input = data.fileName.empty() ? nameOf(data.kind) : data.fileName;
    result.seed = data.values ? std::nullopt : std::optional(data.seed);
    result.parameters = parameterList(job.problem.parameters);
    result.source = job.source ? job.source->label() : "";
    setExtent(result.gridX, result.gridY, result.gridZ, job.dispatch.grid);
    setExtent(result.groupX, result.groupY, result.groupZ, job.dispatch.group);
    result.wave = job.dispatch.wave;
    result.items = job.dispatch.items;
    result.automatic = {job.variantIsAutomatic, !job.dispatch.grid, !job.dispatch.group, !job.dispatch.wave,
                        !job.dispatch.items};
    result.cache = job.method.cache;
    result.copyBack = job.method.copyBack;
    result.comment = job.comment;
    return result;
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
    medianUs = summary.median;
    minUs = summary.min;
    maxUs = summary.max;
    if (summary.interval) {
        ciLowUs = summary.interval->low;
        ciHighUs = summary.interval->high;
    }
    bytes = bytesMoved;
    // A launch shorter than one tick of the clock has no rate.
    if (summary.median > 0) {
        const double nanoseconds = summary.median * 1e3;
        gbPerS = bytesMoved ? std::optional(static_cast<double>(*bytesMoved) / nanoseconds) : std::nullopt;
        gelemPerS = static_cast<double>(size) / nanoseconds;
        gflopPerS = flops ? std::optional(static_cast<double>(*flops) / nanoseconds) : std::nullopt;
    }
}

void Result::fail(Status failure, const std::string& cause) {
    status = failure;
    timing.reset();
    message = message.empty() ? cause : cause + "; " + message;
    for (Real* figure : {&medianUs, &ciLowUs, &ciHighUs, &minUs, &maxUs, &gbPerS, &gelemPerS, &gflopPerS,
                         &percentOfCopy, &hostSpeedup}) {
        figure->reset();
    }
}

void Result::fail(Status failure, const Diagnostic& cause) {
    fail(failure, cause.describe());
    causeInFile = cause.namesALine() ? std::make_shared<Diagnostic>(cause) : nullptr;
}

std::string Result::label() const {
    return fmt::format("{} {} {} {}", caseName, variant, nameOf(type), formatCount(size));
}

std::optional<Extent> Result::grid() const {
    return gridX ? std::optional(Extent{*gridX, gridY.value_or(1), gridZ.value_or(1)}) : std::nullopt;
}

std::optional<Extent> Result::group() const {
    return groupX ? std::optional(Extent{*groupX, groupY.value_or(1), groupZ.value_or(1)}) : std::nullopt;
}

DispatchRequest Result::request() const {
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
