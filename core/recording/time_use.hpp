#pragma once

#include "model/statistics.hpp"
#include "recording/recording.hpp"

namespace kernelscope {

/// Where the time of a recording, or of a part of it, has gone.
struct TimeUse {
    /// Each moment counts once, for the first of these parts that is going on at that moment. The parts
    /// therefore add up to the wall time.
    enum Part : std::uint8_t { Kernels, Transfers, Builds, Waiting, Idle };
    static constexpr std::array partNames{"kernels", "transfers", "builds", "waiting", "idle"};
    static constexpr std::array partMeanings{"A kernel is running.", "Data is being moved, filled or mapped.",
                                             "The host is compiling.",
                                             "The host waits for a device that is not working yet.",
                                             "The device has nothing to do, and the host is busy elsewhere."};

    /// The launches of one kernel, or the calls of one other kind.
    struct Row {
        ksr::Kind kind = ksr::Kind::Launch;
        std::string name;       ///< The kernel's, or a word such as "upload".
        std::string title;      ///< The name, with what tells the row from others of that name.
        std::string device;     ///< Empty for calls that queue no work.
        std::string program;    ///< For a kernel, as in DistinctKernel.
        std::size_t kernel = 0; ///< For a kernel, its index in DistinctKernels::all.
        std::uint64_t count = 0;
        std::uint64_t timedCount = 0; ///< Those of `count` whose time is known or estimated.
        std::uint64_t estimatedCount = 0;
        std::uint64_t bytes = 0;
        double totalUs = 0;
        Summary timesUs;
        std::vector<std::string> dispatches; ///< The one with the most time comes first.

        [[nodiscard]] bool isTransfer() const { return Activity{.kind = kind}.isTransfer(); }
        /// Empty unless the row is of transfers or fills, and all of them have a time.
        [[nodiscard]] std::optional<double> gbPerS() const;
        /// The first dispatch, and how many others there are.
        [[nodiscard]] std::string dispatchText() const;
    };

    TimeSpan range;
    /// By Part.
    std::array<double, 5> partsUs{};
    std::vector<Row> kernels; ///< By total time, the longest first.
    /// A row for each other kind of call and each device, except failures. They are in the same order.
    std::vector<Row> others;

    /// How many launches were not timed, and count with the time of one that was.
    [[nodiscard]] std::uint64_t estimatedLaunches() const;

    [[nodiscard]] double percentOf(double microseconds) const {
        if (range.length() <= 0) {
            return 0;
        }
        return 100 * microseconds / range.microseconds();
    }
};

/// `range` is the whole recording by default. An activity that lies only partly within the range still counts
/// in full in its row.
TimeUse timeUseOf(const Recording& recording, std::optional<TimeSpan> range = {});

inline constexpr std::array kernelTitles{"Kernel", "Launches", "Total", "Share",
                                         "Median", "Min",      "Max",   "Dispatch"};
inline constexpr std::array otherTitles{"Operation", "Count", "Total", "Share", "Median",
                                        "Min",       "Max",   "Bytes", "GB/s"};

/// One text for each of `kernelTitles` if the row is a kernel's, and otherwise for each of `otherTitles`.
std::vector<std::string> cellsOf(const TimeUse::Row& row, const TimeUse& use);

} // namespace kernelscope
