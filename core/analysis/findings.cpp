#include "analysis/findings.hpp"

#include "analysis/timeline.hpp"

namespace kernelscope {
namespace {

/// The copy rate is the speed of a plain copy on the device, and stands for the speed of its memory. From
/// this percentage of it, a kernel counts as bound by memory.
constexpr double nearCeilingPercent = 90;
/// The copy rate itself varies by about this much on a GPU.
constexpr double aboveCeilingPercent = 101;
/// A read-only kernel can beat the copy rate by a few percent even without help from the cache.
constexpr double beyondMemoryPercent = 110;
/// A confidence interval that is wider than this share of the median gets a warning.
constexpr double wideIntervalShare = 0.1;

// A function below that takes a row and its median is a rule: it returns its finding if that applies to the
// row, and otherwise nothing. findingsOf() sets their order. `row.bytes` is not measured: it is what any
// solution must move. `row.run` describes the device, and may be null.

std::optional<Note> launchLatency(const Result& row, double medianUs) {
    const std::uint64_t launches = row.launches.value_or(1);
    const double emptyLaunchesUs = row.emptyLaunchUs.value_or(0) * static_cast<double>(launches);
    // The rule applies if launching alone would take at least a third of the job's time.
    if (emptyLaunchesUs < medianUs / 3) {
        return std::nullopt;
    }
    std::string emptyLaunches = "An empty launch takes";
    if (launches != 1) {
        emptyLaunches = fmt::format("{} empty launches take", launches);
    }
    return Note{"Bound by launch latency",
                fmt::format("{} {}, and this job takes {}. It is too small to show the kernel's speed.",
                            emptyLaunches, formatTime(emptyLaunchesUs), formatTime(medianUs))};
}

std::optional<Note> fitsInCache(const Result& row, double /*medianUs*/) {
    const double percent = row.percentOfCopy.value_or(0);
    if (row.cache != CacheState::Warm || !row.bytes) {
        return std::nullopt;
    }
    // The cache's size is in `row.run`, which a row from a CSV file lacks. So a rate beyond that of memory
    // also counts as evidence, unless the data is too large for any cache.
    const bool outrunsMemory = percent > beyondMemoryPercent && *row.bytes < GiB;
    const bool fits = row.run && *row.bytes <= row.run->cacheBytes;
    if (!outrunsMemory && !fits) {
        return std::nullopt;
    }
    return Note{"Fits in cache",
                fmt::format("Its {} stay in the warm cache, so {:.0f}% of the copy rate says nothing about "
                            "memory. Time it with a cold cache for that.",
                            formatBytes(*row.bytes), percent)};
}

/// Whether the row is of a built-in case whose bytes are just its input, as for reduce and histogram.
bool onlyReads(const Result& row) {
    return !row.isFromJobFile && row.bytes == row.size * byteSize(row.type);
}

/// Names the likeliest cause of a rate that is well above the copy rate.
Note noteOnBeatingCopy(const Result& row) {
    std::string cause = "The machine was probably busy while the copy rate was measured; run it again.";
    if (row.unsteady.percentOfCopy) {
        cause = "The machine was unsteady while the two were measured; run it again.";
    } else if (row.run && row.bytes && *row.bytes <= 2 * row.run->cacheBytes) {
        cause = fmt::format("The cache of {} can hold much of its {}, so try a larger size.",
                            formatBytes(row.run->cacheBytes), formatBytes(*row.bytes));
    } else if (row.isFromJobFile) {
        cause = "Either the cache serves some of the data, or the job counts more bytes than the kernel "
                "moves, or the machine was busy while the copy rate was measured.";
    } else if (onlyReads(row)) {
        cause = "It only reads, which some memory does much faster than the reading and writing of a copy. A "
                "machine that was busy while the copy rate was measured has the same effect.";
    }
    return {"Faster than a plain copy",
            fmt::format("It reaches {:.0f}% of the copy rate. {}", row.percentOfCopy.value_or(0), cause)};
}

std::optional<Note> wideInterval(const Result& row, double /*medianUs*/) {
    if (!hasUncertainTime(row)) {
        return std::nullopt;
    }
    return Note{
        "The time is uncertain",
        fmt::format("The true median may be anywhere from {} to {}. Close other programs, or take more {}.",
                    formatTime(row.ciLowUs.value_or(0)), formatTime(row.ciHighUs.value_or(0)),
                    nameOf(row.intervalKind.value_or(IntervalKind::Samples))),
        Tone::Caution};
}

std::optional<Note> atMemoryCeiling(const Result& row, double medianUs) {
    const double percent = row.percentOfCopy.value_or(0);
    if (percent < nearCeilingPercent || fitsInCache(row, medianUs)) {
        return std::nullopt;
    }
    // There are three bands: far above the copy rate, about equal to it, and last a little above it.
    if (percent > beyondMemoryPercent) {
        return noteOnBeatingCopy(row);
    }
    if (percent <= aboveCeilingPercent) {
        return Note{"At the memory ceiling",
                    fmt::format("It moves data at {:.0f}% of the copy rate, so only moving fewer bytes can "
                                "make it much faster.",
                                percent)};
    }
    const char* cause = "The last writes may still be in the cache when the clock stops, and the copy rate "
                        "varies between runs.";
    if (row.isFromJobFile) {
        cause = "Either the cache serves some of the data, or the job file counts more bytes than it moves.";
    } else if (onlyReads(row)) {
        cause = "It only reads, which memory does faster than the reading and writing of a copy.";
    }
    return Note{
        "At the memory ceiling",
        fmt::format("{:.0f}% of the copy rate does not mean that it beats the memory. {}", percent, cause)};
}

/// Whether the row is far enough below the copy rate for a better dispatch to help.
bool hasRoomToGain(const Result& row) {
    return row.percentOfCopy.value_or(0) < nearCeilingPercent;
}

std::optional<Note> fewGroups(const Result& row, double /*medianUs*/) {
    const auto grid = row.grid();
    const auto group = row.group();
    if (!grid || !group || group->volume() == 0 || !hasRoomToGain(row)) {
        return std::nullopt;
    }
    const std::uint64_t groups = grid->volume() / group->volume();
    const std::uint64_t units = row.computeUnits.value_or(0);
    if (groups >= units) {
        return std::nullopt;
    }
    return Note{"Too few groups for the compute units",
                fmt::format("With {}, {} of the {} compute units stay idle.", counted(groups, "group"),
                            units - groups, units)};
}

std::optional<Note> partialWave(const Result& row, double /*medianUs*/) {
    // An unknown group counts as 0, which is a multiple of any wave and so gives no finding.
    const std::uint64_t group = row.group().value_or(Extent{0}).volume();
    const std::uint64_t wave = row.deviceWave.value_or(0);
    if (wave == 0 || group % wave == 0) {
        return std::nullopt;
    }
    const std::uint64_t lanes = roundUp(group, wave);
    return Note{"Group is no multiple of the wave",
                fmt::format("A group of {} takes {} lanes in waves of {}, and leaves {} of them idle.", group,
                            lanes, wave, lanes - group)};
}

std::optional<Note> gapsBetweenLaunches(const Result& row, double medianUs) {
    // A gap is a time within a sample at which one command has ended and the next has not begun. The rule
    // applies if gaps take at least a fifth of the job's time.
    const double gapsUs = Timeline::of(row).totalUs(Timeline::Kind::Gap);
    if (gapsUs < medianUs / 5) {
        return std::nullopt;
    }
    return Note{"Gaps between launches", fmt::format("The device waits between commands for {} of the {}.",
                                                     formatTime(gapsUs), formatTime(medianUs))};
}

std::optional<Note> slowTransfers(const Result& row, double medianUs) {
    const double transfersUs = row.uploadUs.value_or(0) + row.downloadUs.value_or(0);
    if (transfersUs <= medianUs) {
        return std::nullopt;
    }
    const int decimals = transfersUs < 10 * medianUs ? 1 : 0;
    return Note{"Transfers dominate",
                fmt::format("Upload and download take {}, {:.{}f} times the kernel's time. Tuning pays only "
                            "if the data stays on the device.",
                            formatTime(transfersUs), transfersUs / medianUs, decimals)};
}

/// The verdict for a row that no rule explains.
Note fallbackVerdict(const Result& row) {
    if (!row.percentOfCopy) {
        return {"No verdict",
                "Without a rate and the device's copy rate, there is nothing to set the time against."};
    }
    std::string arithmetic;
    std::string advice = "Try a larger size, another variant, or tuning.";
    if (row.isFromJobFile && row.gflopPerS) {
        arithmetic = fmt::format(" and {} GFLOP/s", formatRounded(*row.gflopPerS));
        advice = "The roofline shows whether arithmetic does.";
    } else if (row.isFromJobFile) {
        advice =
            "It may read its data many times, or compute much. If you give the job's flops, the roofline "
            "shows whether arithmetic limits it.";
    }
    return {belowCeilingVerdict,
            fmt::format("It reaches {}% of the copy rate{}. Neither the launch nor the dispatch's shape "
                        "explains that. {} The Kernel page, or kernelscope-cli lines, looks at each line.",
                        formatRounded(*row.percentOfCopy, 2), arithmetic, advice)};
}

} // namespace

bool hasUncertainTime(const Result& row) {
    return row.medianUs && row.ciLowUs && row.ciHighUs &&
           *row.ciHighUs - *row.ciLowUs > wideIntervalShare * *row.medianUs;
}

std::vector<Note> findingsOf(const Result& row) {
    const double medianUs = row.medianUs.value_or(0);
    if (!isMeasured(row.status) || medianUs <= 0) {
        return {};
    }
    std::vector<Note> findings;
    for (const auto rule :
         {atMemoryCeiling, launchLatency, fitsInCache, fewGroups, partialWave, gapsBetweenLaunches}) {
        if (auto finding = rule(row, medianUs)) {
            findings.push_back(std::move(*finding));
        }
    }
    if (findings.empty()) {
        findings.push_back(fallbackVerdict(row));
    }
    // These two do not explain the kernel's speed, so they follow the verdict and never take its place.
    for (const auto rule : {slowTransfers, wideInterval}) {
        if (auto finding = rule(row, medianUs)) {
            findings.push_back(std::move(*finding));
        }
    }
    return findings;
}

RunRecord::Properties buildProperties(const Build& build) {
    RunRecord::Properties properties{{"Build options", build.options.empty() ? "none" : build.options}};
    for (const KernelFacts& kernel : build.kernels) {
        std::string resources = fmt::format("{} of local memory, {} of private memory",
                                            formatBytes(kernel.localBytes), formatBytes(kernel.privateBytes));
        if (kernel.registers) {
            resources += fmt::format(", {} registers", *kernel.registers);
        }
        properties.emplace_back("Kernel " + kernel.name, resources);
    }
    return properties;
}

} // namespace kernelscope
