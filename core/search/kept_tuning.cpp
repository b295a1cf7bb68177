#include "search/kept_tuning.hpp"

namespace kernelscope {
namespace {

/// The tuning for the row's problem whose size is nearest, and within a factor of two. Null if there is none.
const KeptTuning* nearestTuning(std::span<const KeptTuning> tunings, const Result& row) {
    const KeptTuning* nearest = nullptr;
    constexpr double largestSizeRatio = 2;
    double smallestRatio = largestSizeRatio;
    for (const KeptTuning& tuning : tunings) {
        const std::uint64_t larger = std::max(tuning.size, row.size);
        const std::uint64_t smaller = std::min(tuning.size, row.size);
        // A size may be 0, which must not become the divisor.
        const double ratio =
            static_cast<double>(larger) / static_cast<double>(std::max<std::uint64_t>(smaller, 1));
        if (tuning.matchesExceptSize(row) && ratio <= smallestRatio) {
            nearest = &tuning;
            smallestRatio = ratio;
        }
    }
    return nearest;
}

/// Whether the user has left the variant and the whole dispatch to `auto`.
bool isWhollyAutomatic(const Job& job) {
    return job.isBuiltIn() && job.builtIn().variantIsAutomatic &&
           job.builtIn().dispatch == DispatchSettings();
}

} // namespace

KeptTuning KeptTuning::of(const Result& winner) {
    return {winner.device,     winner.driver,  winner.caseName,        winner.type,     winner.size,
            winner.parameters, winner.variant, winner.givenDispatch(), winner.timestamp};
}

bool KeptTuning::matchesExceptSize(const Result& row) const {
    // The names need not be equal: an AMD device may be named with its card or, as in older files, only by
    // what its driver calls it.
    return mayNameOneDevice(device, row.device) &&
           std::tie(driver, caseName, type, parameters) ==
               std::tie(row.driver, row.caseName, row.type, row.parameters);
}

std::string KeptTuning::describe() const {
    std::string problem = fmt::format("{} {} {}", caseName, nameOf(type), formatCount(size));
    if (!parameters.empty()) {
        problem += ' ' + formatParameters(parameters);
    }
    return fmt::format("{} on {} (driver {}): {}, {}", problem, device, driver, variant,
                       formatDispatch(dispatch));
}

void applyTunings(std::span<const KeptTuning> tunings, std::span<Batch> batches) {
    for (Batch& batch : batches) {
        for (Job& job : batch.jobs) {
            if (tunings.empty() || !isWhollyAutomatic(job)) {
                continue;
            }
            // Result::of() gives the job's row before it has run, which has all the fields to match on.
            if (const KeptTuning* tuning = nearestTuning(tunings, Result::of(job, batch.device))) {
                // The first 10 characters of the timestamp are its date.
                job.builtIn().tuned = {
                    tuning->variant, tuning->dispatch,
                    fmt::format("auto uses the tuning for {} elements that was kept on {:.10}",
                                formatCount(tuning->size), tuning->timestamp)};
            }
        }
    }
}

} // namespace kernelscope
