// Decides whether floats that miss their tolerance are only rounded. An element's error may be as large as
// the relative tolerance times its scale, which is the size of the terms that were added up to give it. The
// scales are unknown, so RoundingProbe estimates them: it perturbs the inputs, runs the kernel again, and
// sees how far each output moves. Start reading at explainErrors().

#include "measure/rounding.hpp"

#include "measure/columns.hpp"
#include "measure/evidence.hpp"
#include "measure/validator.hpp"
#include "parallel/parallel.hpp"

#include <set>

namespace kernelscope {
namespace {

/// The ways in which the float inputs are changed for one run.
enum class Perturbation : std::uint8_t {
    /// Changes each value by a small random share. An output's response, which is how far it moves, is then
    /// in proportion to its terms, even if they cancel.
    Nudge,
    /// A nudge does not show a term that is a constant, such as the 1 in 1 + tanh(x) or in exp(x) - 1. The
    /// next three perturbations do, by moving x away from where the terms cancel. That is at very negative x
    /// in the first example, and at zero in the second. The outputs of Negate serve only to judge those of
    /// NegateAndShrink.
    Negate,
    NegateAndShrink,
    AwayFromZero,
    /// Changes only one value in each buffer. The number of outputs that respond shows how many terms each
    /// has.
    OneValue,
};

/// The perturbations, in the order in which they are tried. Further nudges follow, up to `mostPerturbations`
/// runs in all, since any one nudge may happen to move an output by little.
constexpr std::array firstPerturbations{Perturbation::Nudge,        Perturbation::Nudge,
                                        Perturbation::Negate,       Perturbation::NegateAndShrink,
                                        Perturbation::AwayFromZero, Perturbation::OneValue};
constexpr std::size_t mostPerturbations = 14;

/// For an output such as 1 + tanh(x), whose terms cancel at the real inputs: its scale is this share of its
/// size at perturbed inputs, where they do not cancel. In f32, that allows for ten roundings.
constexpr double tailShare = 1.0 / 16;
/// What NegateAndShrink divides by.
constexpr double shrinkFactor = 16;

/// A scale is believed as it is up to this many times the largest input or expected value.
constexpr double plausibleFactor = 16;

/// A column is all elements of a buffer of plain numbers, or one field of a buffer of structs. A row is one
/// number in it, and has nothing to do with a row of results.
constexpr std::size_t rowsPerTask = 1U << 14U;

void forEachRow(std::uint64_t count, const auto& action) {
    forEachPart(count, rowsPerTask, [&](IndexRange part) {
        for (std::uint64_t row = part.first; row < part.end; ++row) {
            action(row);
        }
    });
}

double largestOverRows(std::uint64_t count, const auto& valueAt) {
    std::vector<double> byThread(threadCount());
    forEachPart(count, rowsPerTask, [&](IndexRange part) {
        double largest = byThread[threadIndex()];
        for (std::uint64_t row = part.first; row < part.end; ++row) {
            largest = std::max(largest, valueAt(row));
        }
        byThread[threadIndex()] = largest;
    });
    return std::ranges::max(byThread);
}

void storeFloat(double value, ElementType type, std::byte* target) {
    if (type == ElementType::F64) {
        std::memcpy(target, &value, sizeof value);
    } else if (type == ElementType::F32) {
        const auto single = static_cast<float>(value);
        std::memcpy(target, &single, sizeof single);
    } else {
        const std::uint16_t bits = halfBitsOf(value);
        std::memcpy(target, &bits, sizeof bits);
    }
}

/// One float column of a buffer.
struct FloatColumn {
    std::size_t buffer = 0;
    BufferColumn column;
};

std::set<std::size_t> buffersOf(const std::vector<FloatColumn>& columns) {
    std::set<std::size_t> buffers;
    for (const FloatColumn& column : columns) {
        buffers.insert(column.buffer);
    }
    return buffers;
}

double magnitudeIfFinite(double value) {
    return std::isfinite(value) ? std::abs(value) : 0;
}

/// The view is empty if there is no array.
ColumnView columnOf(const std::optional<HostArray>& array, const BufferColumn& column) {
    if (!array) {
        return {ArrayView(), column};
    }
    return {array->view(), column};
}

/// Whether halving a nudge shrinks the response as it does for a smooth function: to a half on a slope, and
/// to a quarter at a peak or a trough.
bool isHalved(double response, double responseToHalf) {
    const double ratio = responseToHalf / response;
    return ratio > 0.2 && ratio < 0.6;
}

/// For each buffer, the outputs of one run, if it has any.
using Outputs = std::vector<std::optional<HostArray>>;

/// Does the work of measureRounding().
class RoundingProbe {
public:
    RoundingProbe(const InexactRun& run, RoundingScales& scales, RunObserver& observer)
        : run_(run), scales_(scales), observer_(observer) {
        const std::size_t count = run.workload.buffers.size();
        actual_.resize(count);
        grown_.resize(count);
        negated_.resize(count);
        scales.byBuffer.resize(count);
        for (std::size_t index = 0; index < count; ++index) {
            addBuffer(index);
        }
        for (const FloatColumn& output : outputs_) {
            // A nudge must be far larger than the rounding, but so small that the response is about linear.
            nudgeShare_ = std::clamp(64 * output.column.tolerance.relative, nudgeShare_, 0.25);
        }
    }

    /// Tries one perturbation after another, until the scales explain every error or plainly never will.
    bool explainErrors() {
        if (outputs_.empty()) {
            return false;
        }
        if (inputs_.empty()) {
            assumeTypicalScales();
            return worstErrorRatio() <= 1;
        }
        largestPlausibleScale_ = plausibleFactor * largestNumber();
        bool isExplained = false;
        for (std::size_t count = 0; count < mostPerturbations; ++count) {
            if (count < firstPerturbations.size()) {
                runWith(firstPerturbations.at(count));
            } else {
                runWith(Perturbation::Nudge);
            }
            isExplained = worstErrorRatio() <= 1;
            if (isExplained || isBeyondRounding()) {
                break;
            }
        }
        restoreTrial();
        return isExplained;
    }

private:
    /// Saves what the inexact run left in the buffer, and lists its float columns as outputs to explain and
    /// as inputs to perturb. An input that steers addresses or loops is never perturbed.
    void addBuffer(std::size_t index) {
        const PlannedBuffer& buffer = run_.trial.plan().buffers[index];
        // A Watched buffer is an input that the kernel might write. If it did, restoreTrial() needs the
        // result.
        const bool isWrittenInput =
            buffer.role == PlannedBuffer::Role::Watched && !holds(run_.trial, index, startValuesOf(index));
        if (run_.answer[index] || buffer.isOutput() || isWrittenInput) {
            actual_[index] = downloadWhole(run_.trial, index);
        }
        for (const BufferColumn& column : buffer.columns()) {
            if (!isFloat(column.type)) {
                continue;
            }
            if (run_.answer[index]) {
                outputs_.push_back({index, column});
                startScalesOf(index);
            }
            if (run_.workload.hasData(index) && run_.workload.buffers[index].influence != Influence::Steers) {
                inputs_.push_back({index, column});
                if (column.type == ElementType::F16) {
                    nudgeShare_ =
                        std::max(nudgeShare_, 0x1p-5); // A smaller nudge would be lost in its few bits.
                }
            }
        }
    }

    /// Makes the array in which a buffer's scales will grow, once for each buffer. It starts as zeros, or as
    /// a copy of the scales that are known already, since earlier jobs may still hold those.
    void startScalesOf(std::size_t index) {
        if (grown_[index]) {
            return;
        }
        if (const auto& known = scales_.byBuffer[index]) {
            grown_[index] = std::make_shared<HostArray>(known->view());
        } else {
            grown_[index] = std::make_shared<HostArray>(ElementType::F32, run_.answer[index]->size());
            std::ranges::fill(grown_[index]->as<float>(), 0.0F);
        }
        scales_.byBuffer[index] = grown_[index];
    }

    [[nodiscard]] ArrayView startValuesOf(std::size_t buffer) const {
        return run_.inputs.valuesOf(buffer, run_.state.inputs).value_or(ArrayView());
    }
    [[nodiscard]] ColumnView expectedOf(const FloatColumn& output) const {
        return {run_.answer[output.buffer]->view(), output.column};
    }
    [[nodiscard]] ColumnView actualOf(const FloatColumn& output) const {
        return columnOf(actual_[output.buffer], output.column);
    }
    /// The column's tolerance, widened for this run's inputs and for the number of terms in each sum.
    [[nodiscard]] Tolerance toleranceOf(const FloatColumn& output) const {
        Leeway leeway = run_.leeway;
        leeway.terms = scales_.terms;
        return leeway.widen(output.column.tolerance, output.column.type);
    }
    /// The typical magnitude of the column's expected values.
    [[nodiscard]] double typicalOf(const FloatColumn& output) const {
        return typicalMagnitude(output.column, {run_.answer[output.buffer]->view(), run_.state.garbage});
    }

    /// The largest expected value, or the size that a sum of the largest inputs has if their signs are
    /// random.
    [[nodiscard]] double largestNumber() const {
        const auto largestOf = [&](const ColumnView& values) {
            return largestOverRows(values.size(), [&](std::uint64_t row) {
                return values.holdsGarbageAt(row, run_.state.garbage) ? 0 : magnitudeIfFinite(values[row]);
            });
        };
        double largest = 0;
        double outputCount = 0;
        for (const FloatColumn& output : outputs_) {
            largest = std::max(largest, largestOf(expectedOf(output)));
            outputCount += real(expectedOf(output).size());
        }
        for (const FloatColumn& input : inputs_) {
            const ColumnView values(startValuesOf(input.buffer), input.column);
            const double terms = std::max(real(values.size()) / outputCount, 1.0);
            largest = std::max(largest, largestOf(values) * std::sqrt(terms));
        }
        return largest;
    }

    /// Raises the scale of each row to `scaleAt(row)`, unless that is NaN or too large for an f32.
    void grow(const FloatColumn& output, const auto& scaleAt) {
        const ColumnView expected = expectedOf(output);
        const std::span<float> scales = grown_[output.buffer]->as<float>();
        forEachRow(expected.size(), [&](std::uint64_t row) {
            if (const double scale = scaleAt(row); scale < std::numeric_limits<float>::max()) {
                float& known = scales[expected.elementOf(row)];
                known = std::max(known, static_cast<float>(scale));
            }
        });
    }

    /// The largest ratio of an element's error to its bound. Up to 1, the scales explain every error.
    [[nodiscard]] double worstErrorRatio() const {
        double worst = 0;
        for (const FloatColumn& output : outputs_) {
            const ColumnView expected = expectedOf(output);
            const ColumnView actual = actualOf(output);
            const Tolerance tolerance = toleranceOf(output);
            const std::span<const float> scales = grown_[output.buffer]->as<float>();
            const auto errorRatioAt = [&](std::uint64_t row) {
                const double error = std::abs(actual[row] - expected[row]);
                if (!std::isfinite(error) || error == 0) {
                    return 0.0;
                }
                return error / tolerance.boundAt(expected[row], scales[expected.elementOf(row)]);
            };
            worst = std::max(worst, largestOverRows(expected.size(), errorRatioAt));
        }
        return worst;
    }

    /// Whether some error is over 1000 times what the largest value or scale of its whole column would allow.
    /// More perturbations are then pointless.
    [[nodiscard]] bool isBeyondRounding() const {
        return std::ranges::any_of(outputs_, [&](const FloatColumn& output) {
            const ColumnView expected = expectedOf(output);
            const ColumnView actual = actualOf(output);
            const std::span<const float> scales = grown_[output.buffer]->as<float>();
            const double error = largestOverRows(expected.size(), [&](std::uint64_t row) {
                return magnitudeIfFinite(actual[row] - expected[row]);
            });
            const double size = largestOverRows(expected.size(), [&](std::uint64_t row) {
                return std::max<double>(magnitudeIfFinite(expected[row]), scales[expected.elementOf(row)]);
            });
            return error > 1000 * toleranceOf(output).boundAt(size);
        });
    }

    /// Guesses the scales from the typical size of each output, for a job with no float inputs that are safe
    /// to change.
    void assumeTypicalScales() {
        for (const FloatColumn& output : outputs_) {
            const double scale = typicalOf(output) / 4;
            grow(output, [&](std::uint64_t) { return scale; });
        }
        noteTerms(/*fanOut=*/1);
    }

    /// Estimates the number of terms behind one output element, if each element of the longest input feeds
    /// `fanOut` outputs. The estimate in `scales_` only ever grows.
    void noteTerms(double fanOut) {
        double longestInput = 0;
        for (std::size_t index = 0; index < run_.workload.buffers.size(); ++index) {
            if (run_.workload.hasData(index)) {
                longestInput = std::max(longestInput, real(run_.workload.buffers[index].count()));
            }
        }
        double outputCount = 0;
        for (const FloatColumn& output : outputs_) {
            outputCount += real(expectedOf(output).size());
        }
        scales_.terms =
            std::max(scales_.terms, longestInput * std::clamp(fanOut, 1.0, outputCount) / outputCount);
    }

    [[nodiscard]] double perturbedValue(Perturbation perturbation, double strength, double value,
                                        std::uint64_t seed) const {
        switch (perturbation) {
        case Perturbation::Negate:
            return -value;
        case Perturbation::NegateAndShrink:
            return -value / shrinkFactor;
        case Perturbation::AwayFromZero:
            return value + std::copysign(1.0, value);
        default:
            // A nudge. A random int32 times 2^-30 lies between -2 and 2, so the value changes by up to twice
            // `nudgeShare_`, either way.
            return value *
                   (1 + (strength * nudgeShare_ * static_cast<std::int32_t>(scramble(seed)) * 0x1p-30));
        }
    }

    /// Writes the changed values of one input column into `perturbed`, which is a copy of its buffer.
    void perturbColumn(Perturbation perturbation, double strength, const FloatColumn& input,
                       HostArray& perturbed) const {
        const ColumnView start(startValuesOf(input.buffer), input.column);
        const auto store = [&](std::uint64_t row, double value) {
            storeFloat(value, input.column.type, &perturbed.bytes()[start.byteOffsetOf(row)]);
        };
        // All perturbations but a nudge may take the values far out of their range, so they pass over a
        // buffer that has to keep it.
        if (perturbation != Perturbation::Nudge && !run_.workload.mayHoldAnyValues(input.buffer)) {
            return;
        }
        if (perturbation == Perturbation::OneValue) {
            // The change is large, so that a long sum does not round it away.
            const double typical = typicalMagnitude(input.column, {startValuesOf(input.buffer)});
            const std::uint64_t row = start.size() / 3; // any row that is away from the edges
            store(row, start[row] + (16 * typical));
            return;
        }
        // Each run, buffer and element gets a seed of its own. The shift leaves 16 bits for the buffer, and
        // the factor below is SplitMix64's step, which spreads the elements' seeds far apart.
        const std::uint64_t stream = scramble((scales_.nudges << 16U) + input.buffer + 1);
        forEachRow(start.size(), [&](std::uint64_t row) {
            store(row, perturbedValue(perturbation, strength, start[row],
                                      stream + (start.byteOffsetOf(row) * 0x9E3779B97F4A7C15U)));
        });
    }

    /// Runs the kernel on perturbed inputs, and updates the scales.
    void runWith(Perturbation perturbation) {
        ++scales_.nudges;
        Outputs responses = outputsWith(perturbation, /*strength=*/1);
        // A kernel that gives junk responds wildly, and must not widen its own tolerance by that. So a very
        // large response counts only where it shrinks with the nudge.
        halved_.clear();
        quartered_.clear();
        if (perturbation == Perturbation::Nudge && hasImplausibleResponse(responses)) {
            halved_ = outputsWith(perturbation, /*strength=*/0.5);
            quartered_ = outputsWith(perturbation, /*strength=*/0.25);
        }
        readResponses(perturbation, std::move(responses));
    }

    /// Runs the kernel once. `strength` scales a nudge.
    Outputs outputsWith(Perturbation perturbation, double strength) {
        for (const std::size_t buffer : buffersOf(inputs_)) {
            HostArray perturbed(startValuesOf(buffer));
            for (const FloatColumn& input : inputs_) {
                if (input.buffer == buffer) {
                    perturbColumn(perturbation, strength, input, perturbed);
                }
            }
            run_.trial.setInput(buffer, perturbed.view());
        }
        run_.trial.fillWithGarbage(run_.state.garbage);
        {
            const ObservedWait wait(observer_, "a launch");
            run_.trial.run();
        }
        Outputs outputs(actual_.size());
        for (const std::size_t buffer : buffersOf(outputs_)) {
            outputs[buffer] = downloadWhole(run_.trial, buffer);
        }
        return outputs;
    }

    /// A nudge's response, divided by this share by which the inputs were changed, is about the size of the
    /// terms. Its lower limit ensures that the allowed error is at most an eighth of the response, whatever
    /// the tolerance.
    [[nodiscard]] double stepOf(const FloatColumn& output) const {
        return std::max(nudgeShare_, 8 * toleranceOf(output).relative);
    }

    [[nodiscard]] bool hasImplausibleResponse(const Outputs& responses) const {
        return std::ranges::any_of(outputs_, [&](const FloatColumn& output) {
            const ColumnView actual = actualOf(output);
            const ColumnView perturbed = columnOf(responses[output.buffer], output.column);
            const double largest = largestOverRows(actual.size(), [&](std::uint64_t row) {
                return magnitudeIfFinite(perturbed[row] - actual[row]);
            });
            return largest / stepOf(output) > largestPlausibleScale_;
        });
    }

    /// Whether the element's response to the latest nudge is known to shrink with that nudge.
    [[nodiscard]] bool respondsSmoothly(const FloatColumn& output, std::uint64_t row, double response) const {
        if (halved_.empty()) {
            return false;
        }
        const double start = actualOf(output)[row];
        const double toHalf = columnOf(halved_[output.buffer], output.column)[row] - start;
        const double toQuarter = columnOf(quartered_[output.buffer], output.column)[row] - start;
        return isHalved(response, toHalf) && isHalved(toHalf, toQuarter);
    }

    /// Learns from the outputs of a perturbed run what this perturbation can show.
    void readResponses(Perturbation perturbation, Outputs responses) {
        double respondingOutputs = 0;
        for (const FloatColumn& output : outputs_) {
            const ColumnView perturbed = columnOf(responses[output.buffer], output.column);
            if (perturbation == Perturbation::OneValue) {
                respondingOutputs += countResponses(output, perturbed);
            } else if (perturbation != Perturbation::Negate) {
                growByResponse(perturbation, output, perturbed);
            }
        }
        if (perturbation == Perturbation::Negate) {
            negated_ = std::move(responses);
        }
        // Only OneValue counts responses. After any other perturbation this is 0, which is taken as 1.
        noteTerms(respondingOutputs);
    }

    /// The number of elements that differ from those of the inexact run.
    [[nodiscard]] double countResponses(const FloatColumn& output, const ColumnView& perturbed) const {
        const ColumnView actual = actualOf(output);
        double count = 0;
        for (std::uint64_t row = 0; row < actual.size(); ++row) {
            if (!std::ranges::equal(perturbed.bytesAt(row), actual.bytesAt(row))) {
                ++count;
            }
        }
        return count;
    }

    /// Raises each element's scale to the size of the terms that its `perturbed` value suggests.
    void growByResponse(Perturbation perturbation, const FloatColumn& output, const ColumnView& perturbed) {
        const ColumnView actual = actualOf(output);
        const double step = stepOf(output);
        const double typical = typicalOf(output);
        const ColumnView negated = columnOf(negated_[output.buffer], output.column);
        grow(output, [&](std::uint64_t row) {
            const bool isUnwritten = perturbed[row] != 0 && perturbed.holdsGarbageAt(row, run_.state.garbage);
            if (isUnwritten) {
                return 0.0;
            }
            if (perturbation == Perturbation::Nudge) {
                const double response = perturbed[row] - actual[row];
                const double scale = std::abs(response) / step;
                const bool isJunk = std::isfinite(scale) && scale > largestPlausibleScale_ &&
                                    !respondsSmoothly(output, row, response);
                return isJunk ? largestPlausibleScale_ : scale;
            }
            // If the output for negated inputs shrinks along with them, then its terms are that large for the
            // real inputs too. Any other output, such as an exponential, may be far larger for negated inputs
            // than any real term, so it is capped at the typical output.
            const double size = std::abs(perturbed[row]);
            const auto shrinksWithInputs = [&] { // within a factor of two
                return std::abs(std::log2(shrinkFactor * size / std::abs(negated[row]))) < 1;
            };
            if (perturbation == Perturbation::NegateAndShrink && shrinksWithInputs()) {
                return std::min(tailShare * std::abs(negated[row]), largestPlausibleScale_);
            }
            // The inputs were moved by 1, to show a constant of about that size, so 1 is a further cap.
            if (perturbation == Perturbation::AwayFromZero) {
                return tailShare * std::min({size, typical, 1.0});
            }
            return tailShare * std::min(size, typical);
        });
    }

    /// Gives the trial the inputs and the outputs of the inexact run again.
    void restoreTrial() {
        for (const std::size_t buffer : buffersOf(inputs_)) {
            run_.trial.setInput(buffer, startValuesOf(buffer));
        }
        run_.trial.fillWithGarbage(run_.state.garbage);
        for (std::size_t index = 0; index < actual_.size(); ++index) {
            if (const auto& values = actual_[index]) {
                run_.trial.setOutput(index, values->view());
            }
        }
    }

    const InexactRun& run_;
    RoundingScales& scales_;
    RunObserver& observer_;
    std::vector<FloatColumn> inputs_;  ///< The columns that are safe to change, in buffer order.
    std::vector<FloatColumn> outputs_; ///< The columns that have an answer.
    Outputs actual_;                   ///< What the inexact run left.
    Outputs negated_;                  ///< After Perturbation::Negate.
    Outputs halved_; ///< After half of the latest nudge. It is empty if that was not needed.
    Outputs quartered_;
    std::vector<std::shared_ptr<HostArray>> grown_; ///< The arrays of `scales_`, which may be written here.
    double nudgeShare_ = 0x1p-10;                   ///< A nudge's usual share of the value.
    double largestPlausibleScale_ = 0;
};

} // namespace

bool measureRounding(const InexactRun& run, RoundingScales& scales, RunObserver& observer) {
    return RoundingProbe(run, scales, observer).explainErrors();
}

} // namespace kernelscope
