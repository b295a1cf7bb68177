#pragma once

#include "analysis/changes.hpp"
#include "inspect/checker.hpp"
#include "search/tuner.hpp"
#include "widgets/result_card.hpp"

namespace kernelscope {

// What the result card says about each kind of answer. The page adds the next steps.

Card cardOf(const Result& row);
Card cardOf(const CheckReport& report);
Card cardOf(const DeviceInfo& device);
/// The rates of device summaries.
Card cardOf(std::span<const std::shared_ptr<const RunRecord>> summaries);
std::vector<Card::Figure> figuresOf(const DeviceRates& rates);

/// "1.30 times as fast as Original".
Card::Note describeChange(const Change& change, const QString& baselineName);
/// Whether a change from turns is far from the one that the two rows' medians suggest.
bool contradictsItsRows(const Change& change);
/// "1.30× faster", for a list.
Card::Note describeChangeBriefly(const Change& change);

Card::Note noteOf(const TuningOutcome& outcome);

} // namespace kernelscope
