#pragma once

// A device's portrait is a list of points. Each is one property of the hardware, as one probe has measured
// it.

#include "model/status.hpp"

#include <span>

namespace kernelscope {

enum class Measure : std::uint8_t {
    Latency,   ///< By the bytes of the working set, as is Bandwidth.
    Bandwidth, ///< Of reading.
    Stride,    ///< The bandwidth, by the bytes from one word that is read to the next.
    Rate,      ///< Of multiply-adds, by type.
    LocalBandwidth,
    Atomics, ///< By memory and contention.
    Upload,  ///< By the bytes of the transfer, as are the next three.
    Download,
    PinnedUpload,
    PinnedDownload,
};

template <>
struct EnumNames<Measure> {
    static constexpr auto what = "measure";
    static constexpr std::array names{"latency", "bandwidth", "stride",   "rate",          "local_bandwidth",
                                      "atomics", "upload",    "download", "pinned_upload", "pinned_download"};
};

struct PortraitPoint {
    Measure measure = Measure::Latency;
    std::string parameter;       ///< A number of bytes, a type such as "f64", or a word.
    std::optional<double> value; ///< Set only if the probe has passed.
    Status status = Status::Passed;
    std::string message;     ///< Why the probe did not pass.
    bool isUnsteady = false; ///< Its samples differ too much to trust the value.

    /// "ns", "GB/s", "GFLOP/s" or "Gop/s".
    [[nodiscard]] const char* unit() const;
    /// The parameter as a number of bytes. Empty if the measure has another kind of parameter.
    [[nodiscard]] std::optional<std::uint64_t> bytes() const;
    /// "latency at 4 KiB" or "rate of f64".
    [[nodiscard]] std::string label() const;

    bool operator==(const PortraitPoint&) const = default;
};

using DevicePortrait = std::vector<PortraitPoint>;

/// "3091 GB/s" or "16.2 ns". Plots and sentences both use it, so that they show the same digits.
std::string formatQuantity(double value, std::string_view unit);

/// A point of a measure whose parameter is a number of bytes.
struct CurvePoint {
    std::uint64_t bytes = 0;
    double value = 0;
};

/// The measured points of one measure, from the fewest bytes to the most.
std::vector<CurvePoint> curveOf(const DevicePortrait& portrait, Measure measure);
/// Empty if the portrait has no such point, or its probe did not pass.
std::optional<double> valueOf(const DevicePortrait& portrait, Measure measure, std::string_view parameter);

} // namespace kernelscope
