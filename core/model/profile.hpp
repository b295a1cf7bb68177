#pragma once

#include "model/device_info.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

// What a result carries beyond its row. A JSON file keeps it, and a CSV file does not.

/// One command of a sample, timed from the start of the sample's first.
struct Span {
    std::string name;
    double startUs = 0;
    double durationUs = 0;

    [[nodiscard]] double endUs() const { return startUs + durationUs; }
    bool operator==(const Span&) const = default;
};

struct Timing {
    std::vector<double> samplesUs; ///< In the order in which they were taken.
    std::vector<Span> launches;    ///< Of the sample nearest the median. The host's clock gives none.

    bool operator==(const Timing&) const = default;
};

/// What the compiler made of one kernel.
struct KernelFacts {
    std::string name;
    std::uint64_t localBytes = 0;
    std::uint64_t privateBytes = 0;
    std::optional<std::uint64_t> registers;

    bool operator==(const KernelFacts&) const = default;
};

struct Build {
    std::string source; ///< As the driver got it, with the defines and the included files.
    std::string options;
    std::string log;
    std::string ptx;
    std::vector<KernelFacts> kernels;
    std::string userSource; ///< As the user wrote it, if it is theirs.

    bool operator==(const Build&) const = default;
};

/// Where an output is wrong.
struct MismatchMap {
    std::string output;
    std::uint64_t size = 0;
    std::uint64_t groupSpan = 0; ///< The neighbouring elements that one group writes; 0 if that is not known.

    /// The whole output in bins of this many elements. An unwritten element does not count as wrong.
    std::uint64_t binWidth = 1;
    std::vector<std::uint64_t> wrong;
    std::vector<std::uint64_t> unwritten;

    /// The elements around the first that is wrong or unwritten.
    std::uint64_t windowFirst = 0;
    std::vector<double> expected;
    std::vector<double> actual;
    std::string marks; ///< One of the letters below for each of them.

    static constexpr char right = '.';
    static constexpr char differs = 'x';
    static constexpr char missing = 'u';
};

/// A device's measured limits. Every run measures the copy rate and the empty launch, and a summary all.
struct DeviceRates {
    using Rate = std::optional<double>;

    Rate copyGbPerS, readGbPerS;
    Rate uploadGbPerS, downloadGbPerS;
    Rate pinnedUploadGbPerS, pinnedDownloadGbPerS;
    Rate emptyLaunchUs, launchLatencyUs;
    Rate gflops;

    bool operator==(const DeviceRates&) const = default;
};

struct RateSpec {
    const char* name; ///< In files.
    const char* title;
    const char* unit;
    DeviceRates::Rate DeviceRates::* member;
};

std::span<const RateSpec> rateSpecs();

/// What the rows of one run on one device share. A device summary is a run without rows.
struct RunRecord {
    using Properties = std::vector<std::pair<std::string, std::string>>;

    std::string command; ///< Repeats the run.
    std::string host;
    std::string device;
    std::string driver;
    std::uint64_t cacheBytes = 0;
    Properties properties;
    DeviceRates rates;

    static RunRecord of(const DeviceInfo& device, std::string command);
    /// The measured rates with their units, for people.
    [[nodiscard]] Properties rateProperties() const;
    bool operator==(const RunRecord&) const = default;
};

} // namespace kernelscope
