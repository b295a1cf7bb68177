#include "model/portrait.hpp"

#include <charconv>

namespace kernelscope {

const char* PortraitPoint::unit() const {
    if (measure == Measure::Latency) {
        return "ns";
    }
    if (measure == Measure::Rate && parameter.starts_with('f')) {
        return "GFLOP/s";
    }
    if (measure == Measure::Rate || measure == Measure::Atomics) {
        return "Gop/s";
    }
    return "GB/s";
}

std::optional<std::uint64_t> PortraitPoint::bytes() const {
    std::uint64_t count = 0;
    const char* end = parameter.data() + parameter.size();
    if (std::from_chars(parameter.data(), end, count).ptr != end || count == 0) {
        return std::nullopt;
    }
    return count;
}

std::string PortraitPoint::label() const {
    std::string text = nameOf(measure) + " of " + parameter;
    if (const auto count = bytes()) {
        text = nameOf(measure) + " at " + formatBytes(*count);
    } else if (measure == Measure::LocalBandwidth) {
        text = nameOf(measure);
    } else if (measure == Measure::Atomics) {
        text = parameter + ' ' + nameOf(measure);
    }
    std::ranges::replace(text, '_', ' ');
    return text;
}

std::string formatQuantity(double value, std::string_view unit) {
    return fmt::format("{} {}", formatRounded(value, 3), unit);
}

std::vector<CurvePoint> curveOf(const DevicePortrait& portrait, Measure measure) {
    std::vector<CurvePoint> curve;
    for (const PortraitPoint& point : portrait) {
        if (const auto bytes = point.bytes(); point.measure == measure && bytes && point.value > 0) {
            curve.push_back({*bytes, point.value.value_or(0)});
        }
    }
    std::ranges::sort(curve, {}, &CurvePoint::bytes);
    return curve;
}

std::optional<double> valueOf(const DevicePortrait& portrait, Measure measure, std::string_view parameter) {
    for (const PortraitPoint& point : portrait) {
        if (point.measure == measure && point.parameter == parameter) {
            return point.value;
        }
    }
    return std::nullopt;
}

} // namespace kernelscope
