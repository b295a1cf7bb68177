#pragma once

#include "model/device_info.hpp"
#include "model/portrait.hpp"
#include "model/statistics.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

// The details of a result that do not fit in a table row. JSON files store them, and CSV files do not.

/// One command of a sample. Its start is relative to the start of the sample's first command.
struct Span {
    std::string name;
    double startUs = 0;
    double durationUs = 0;

    [[nodiscard]] double endUs() const { return startUs + durationUs; }
    bool operator==(const Span&) const = default;
};

/// The timed samples of a job.
struct Timing {
    std::vector<double> samplesUs; ///< In the order in which they were taken.
    std::vector<Span> launches;    ///< From the sample nearest the median. Empty with the host's clock.

    bool operator==(const Timing&) const = default;
};

/// The times of a paired run. Entries with the same index are a pair of samples, which were taken one right
/// after the other. All are above 0.
struct PairedTimes {
    std::vector<double> candidateUs;
    std::vector<double> baselineUs;

    void append(const PairedTimes& more);
    /// How many times as fast as the baseline the candidate is. There must be at least one pair.
    [[nodiscard]] Estimate speedUp() const;
};

/// The resources that one compiled kernel uses.
struct KernelFacts {
    std::string name;
    std::uint64_t localBytes = 0;
    std::uint64_t privateBytes = 0;
    std::optional<std::uint64_t> registers;

    bool operator==(const KernelFacts&) const = default;
};

/// What went into a compiler, and what came out.
struct Build {
    static constexpr std::size_t mostBytes = 2 * MiB; ///< The limit for the log, and for the PTX.

    std::string source; ///< As passed to the driver, with the defines and the included files.
    std::string options;
    std::string log;
    std::string ptx;
    std::vector<KernelFacts> kernels;
    std::string userSource; ///< As the user wrote it. Empty for a built-in kernel.

    bool operator==(const Build&) const = default;
};

/// Shows where an output differs from the expected values.
struct MismatchMap {
    std::string output; ///< The output's name.
    std::uint64_t size = 0;
    std::uint64_t groupSpan = 0; ///< Consecutive elements that one work-group writes; 0 if unknown.

    /// `wrong` and `unwritten` are histograms over the whole output, with this many elements per bin. An
    /// unwritten element does not count as wrong.
    std::uint64_t binWidth = 1;
    std::vector<std::uint64_t> wrong;
    std::vector<std::uint64_t> unwritten;

    /// `expected`, `actual` and `marks` cover a window of the output around the first wrong or unwritten
    /// element. This is the position at which the window starts.
    std::uint64_t windowFirst = 0;
    std::vector<double> expected;
    std::vector<double> actual;
    std::string marks; ///< One of the characters below for each element in the window.

    /// The position of the first wrong or unwritten element.
    [[nodiscard]] std::uint64_t firstWrong() const { return windowFirst + marks.find_first_not_of(right); }

    static constexpr char right = '.';
    static constexpr char differs = 'x';
    static constexpr char missing = 'u'; ///< The element is unwritten.
};

/// A device's measured limits. Every run measures the copy rate and the launch times. A device summary
/// measures all of them.
struct DeviceRates {
    using Rate = std::optional<double>;

    Rate copyGbPerS, readGbPerS;
    Rate uploadGbPerS, downloadGbPerS;
    Rate pinnedUploadGbPerS, pinnedDownloadGbPerS;
    Rate emptyLaunchUs, launchLatencyUs;
    Rate gflops;

    bool operator==(const DeviceRates&) const = default;
};

/// Describes one member of DeviceRates.
struct RateSpec {
    const char* name; ///< The key in saved files.
    const char* title;
    const char* unit;
    DeviceRates::Rate DeviceRates::* member;
};

/// One entry for each member of DeviceRates.
std::span<const RateSpec> rateSpecs();

/// What the rows of one run on one device share. A device summary is a run without rows.
struct RunRecord {
    using Properties = std::vector<std::pair<std::string, std::string>>;

    std::string command; ///< The command line that repeats the run.
    std::string host;
    std::string device;
    std::string driver;
    std::uint64_t cacheBytes = 0;
    Properties properties;
    DeviceRates rates;
    std::optional<std::uint64_t> deviceIndex; ///< Older files lack it.
    DevicePortrait portrait;                  ///< Only a summary can have one.

    /// Leaves `host` and `rates` for the caller to fill in.
    static RunRecord of(const DeviceInfo& device, std::string command);
    /// The measured rates with their units, for display.
    [[nodiscard]] Properties rateProperties() const;
    bool operator==(const RunRecord&) const = default;
};

} // namespace kernelscope
