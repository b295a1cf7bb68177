#include "analysis/overview.hpp"

#include "analysis/copy_ceiling.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace kernelscope {
namespace {

/// One case's rows, by size. rbegin() is therefore the row of the largest size.
using Curve = std::map<std::uint64_t, const Result*>;
using Curves = std::map<std::string, Curve>; ///< By case.

/// Compares each case, at its largest size, with the copy ceiling that the plot draws. `curves` must not be
/// empty.
Note noteOnLargeInputs(const Curves& curves, const CopyCeiling& ceiling) {
    std::vector<const Result*> largest;
    for (const Curve& curve : curves | std::views::values) {
        largest.push_back(curve.rbegin()->second);
    }
    const auto [slowest, fastest] = std::ranges::minmax(largest, {}, &Result::gbPerS);
    const double lowestPercent = 100 * slowest->gbPerS.value_or(0) / ceiling.median;
    const double highestPercent = 100 * fastest->gbPerS.value_or(0) / ceiling.median;
    Note finding{
        "Memory is not the only limit",
        fmt::format("At {}, the kernels reach from {:.0f}% ({}) to {:.0f}% ({}) of the copy ceiling.",
                    formatCount(fastest->size), lowestPercent, slowest->caseName, highestPercent,
                    fastest->caseName)};
    constexpr double memoryBoundPercent = 80;
    if (lowestPercent >= memoryBoundPercent) {
        finding.headline = "Large inputs run at the speed of memory";
    }
    const bool beatsCopy = highestPercent > 101; // The copy rate itself varies by about 1%.
    // `bytes` is all that a solution must move. If that is just the input, the case writes next to nothing.
    const bool fastestOnlyReads = fastest->bytes == fastest->size * byteSize(fastest->type);
    if (beatsCopy && fastestOnlyReads) {
        finding.text += " A kernel that only reads can beat a copy.";
    } else if (beatsCopy) {
        finding.text += " More than 100% comes from the cache, or from a machine whose speed varies.";
    }
    return finding;
}

/// The smallest size from which every case has at least half of the rate that it has at its largest size. It
/// is 0 if no case is ever slower than that.
std::uint64_t halfRateSize(const Curves& curves) {
    std::uint64_t needed = 0;
    for (const Curve& curve : curves | std::views::values) {
        const double half = curve.rbegin()->second->gbPerS.value_or(0) / 2;
        const auto lastSlow = std::ranges::find_if(
            curve.rbegin(), curve.rend(), [&](const auto& point) { return point.second->gbPerS < half; });
        if (lastSlow != curve.rend()) {
            const auto nextLarger = std::prev(lastSlow); // The search ran from large to small.
            needed = std::max(needed, nextLarger->first);
        }
    }
    return needed;
}

} // namespace

std::vector<Note> overviewOf(const std::deque<Result>& rows, std::span<const std::size_t> run,
                             const DeviceRates& rates) {
    // There are up to three notes: on large inputs, on small inputs, and on the cost of uploads.
    Curves curves;
    for (const std::size_t index : run) {
        if (const Result& row = rows[index]; isMeasured(row.status) && row.gbPerS > 0 && row.percentOfCopy) {
            curves[row.caseName][row.size] = &row;
        }
    }
    std::vector<Note> findings;
    const std::optional<CopyCeiling> ceiling = copyCeilingOf(rows, run);
    if (!curves.empty() && ceiling) {
        findings.push_back(noteOnLargeInputs(curves, *ceiling));
    }
    if (const std::uint64_t size = halfRateSize(curves); size > 0) {
        Note finding{
            "Small inputs do not fill it",
            fmt::format("It takes about {} elements for every kernel to reach half of its full speed.",
                        formatCount(size))};
        if (rates.emptyLaunchUs) {
            finding.text += " Even an empty launch takes " + formatTime(*rates.emptyLaunchUs) + '.';
        }
        findings.push_back(finding);
    }
    const double upload = rates.uploadGbPerS.value_or(0);
    const double copy = ceiling.value_or(CopyCeiling()).median;
    if (upload > 0 && copy > 10 * upload) {
        findings.push_back(
            {"Keep your data on the device",
             fmt::format("An upload runs at {} GB/s, and the device's own memory is {:.0f} times as fast.",
                         formatRounded(upload, 3), copy / upload)});
    }
    return findings;
}

} // namespace kernelscope
