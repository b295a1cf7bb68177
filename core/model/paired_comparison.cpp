#include "model/paired_comparison.hpp"

#include <algorithm>
#include <cmath>

namespace kernelscope {

SpeedVerdict verdictOn(const Interval& changePercent, double thresholdPercent) {
    if (changePercent.low > thresholdPercent) {
        return SpeedVerdict::Slower;
    }
    if (changePercent.high < -thresholdPercent) {
        return SpeedVerdict::Faster;
    }
    if (changePercent.low >= -thresholdPercent && changePercent.high <= thresholdPercent) {
        return SpeedVerdict::Same;
    }
    return SpeedVerdict::TooNoisy;
}

double changePercentOf(double timeRatio) {
    return 100 * (timeRatio - 1);
}

Interval changePercentOf(const Interval& timeRatio) {
    return {changePercentOf(timeRatio.low), changePercentOf(timeRatio.high)};
}

void PairedComparison::add(const Pair& pair) {
    ++pairCount_;
    if (pair.baselineUs > 0 && pair.candidateUs > 0) {
        timeRatios_.push_back(pair.candidateUs / pair.baselineUs);
    }
}

void PairedComparison::addAll(const PairedTimes& times) {
    for (std::size_t index = 0; index < times.candidateUs.size(); ++index) {
        add({.baselineUs = times.baselineUs.at(index), .candidateUs = times.candidateUs[index]});
    }
}

void PairedComparison::addTimeRatio(double ratio) {
    add({.baselineUs = 1, .candidateUs = ratio});
}

Estimate PairedComparison::timeRatio() const {
    if (timeRatios_.empty()) {
        return {.value = 1};
    }
    Estimate ratio = trimmedEstimate(timeRatios_, estimator_.trimmedShare, estimator_.confidence);
    if (timeRatios_.size() < estimator_.fewestPairsForInterval) {
        ratio.interval.reset();
    }
    return ratio;
}

Estimate PairedComparison::speedUp() const {
    const Estimate ratio = timeRatio();
    Estimate inverse{.value = 1 / ratio.value};
    if (ratio.interval) {
        inverse.interval = Interval{1 / ratio.interval->high, 1 / ratio.interval->low};
    }
    return inverse;
}

SpeedVerdict PairedComparison::verdict(double thresholdPercent) const {
    const Estimate ratio = timeRatio();
    if (!ratio.interval) {
        return SpeedVerdict::TooNoisy;
    }
    return verdictOn(changePercentOf(*ratio.interval), thresholdPercent);
}

bool PairedComparison::isSettled(double thresholdPercent) const {
    const Estimate ratio = timeRatio();
    if (!ratio.interval || verdict(thresholdPercent) == SpeedVerdict::TooNoisy) {
        return false;
    }
    // A clear verdict alone is not enough: "72% faster (23 to 90)" helps nobody. The interval may be as wide
    // as twice the threshold, or as half of the change if that is more. The width and the change are on a log
    // scale, where a small value is about the same as a fraction.
    const double width = std::log(ratio.interval->high / ratio.interval->low);
    const double change = std::abs(std::log(ratio.value));
    return width <= std::max(2 * thresholdPercent / 100, change / 2);
}

bool PairedComparison::canStop(const StoppingRule& rule, double elapsedSeconds) const {
    if (pairCount_ < rule.fewestPairs) {
        return false;
    }
    if (pairCount_ < rule.usualPairs) {
        // Short of the usual number of pairs, only a comparison that is far over its time may stop.
        return elapsedSeconds >= 3 * rule.seconds;
    }
    if (pairCount_ >= rule.mostPairs || elapsedSeconds >= rule.seconds) {
        return true;
    }
    if (rule.precision && timeRatio().isWithin(*rule.precision)) {
        return true;
    }
    return rule.thresholdPercent && isSettled(*rule.thresholdPercent);
}

} // namespace kernelscope
