#include "measure/rounding.hpp"

#include "measure/columns.hpp"
#include "measure/evidence.hpp"
#include "measure/validator.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>

namespace kernelscope {
namespace {

/// The ways in which the float inputs are moved.
enum class Move : std::uint8_t {
    /// Each by a small random share. An output's response is as large as its terms, even if they cancel.
    Nudge,
    /// The next three show terms that are constants, by leading away from where they cancel. That is a tail
    /// for 1 + tanh(x), and zero for exp(x) - 1. The first only serves the second.
    Negate,
    NegateAndShrink,
    AwayFromZero,
    /// Only one in each buffer. The outputs that respond tell how many terms each has.
    OneValue,
};

/// Further nudges follow, since any one may move an output by little.
constexpr std::array firstMoves{Move::Nudge,           Move::Nudge,        Move::Negate,
                                Move::NegateAndShrink, Move::AwayFromZero, Move::OneValue};
constexpr std::size_t mostMoves = 14;

/// Where constants cancel, the scale is this share of what the output is elsewhere: ten roundings in f32.
constexpr double tailShare = 1.0 / 16;
constexpr double shrinking = 16;

using Rows = tbb::blocked_range<std::uint64_t>;

void forEachRow(std::uint64_t count, const auto& action) {
    tbb::parallel_for(Rows(0, count, 1U << 14U), [&](const Rows& part) {
        for (std::uint64_t row = part.begin(); row < part.end(); ++row) {
            action(row);
        }
    });
}

double largestOverRows(std::uint64_t count, const auto& valueAt) {
    const auto larger = [](double one, double other) { return std::max(one, other); };
    const auto ofPart = [&](const Rows& part, double largest) {
        for (std::uint64_t row = part.begin(); row < part.end(); ++row) {
            largest = std::max(largest, valueAt(row));
        }
        return largest;
    };
    return tbb::parallel_reduce(Rows(0, count, 1U << 14U), 0.0, ofPart, larger);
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

class RoundingProbe {
public:
    RoundingProbe(const DoubtfulRun& run, RoundingScales& scales, RunObserver& observer)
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
            // The step must dwarf the rounding, and still leave the kernel about linear.
            step_ = std::clamp(64 * output.column.tolerance.relative, step_, 0.25);
        }
    }

    bool explainErrors() {
        if (outputs_.empty()) {
            return false;
        }
        if (inputs_.empty()) {
            assumeTypicalScales();
            return worstExcess() <= 1;
        }
        bool isExplained = false;
        for (std::size_t count = 0; count < mostMoves; ++count) {
            runWith(count < firstMoves.size() ? firstMoves.at(count) : Move::Nudge);
            isExplained = worstExcess() <= 1;
            if (isExplained || isHopeless()) {
                break;
            }
        }
        restoreTrial();
        return isExplained;
    }

private:
    void addBuffer(std::size_t index) {
        const PlannedBuffer& buffer = run_.trial.plan().buffers[index];
        const bool isWrittenInput =
            buffer.role == PlannedBuffer::Role::Watched && !holds(run_.trial, index, startOf(index));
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
                step_ = std::max(step_, column.type == ElementType::F16 ? 0x1p-5 : 0);
            }
        }
    }

    /// Earlier jobs may still hold the known scales, so they grow in a copy.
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

    [[nodiscard]] ArrayView startOf(std::size_t buffer) const {
        return run_.inputs.valuesOf(buffer, run_.state.inputs).value_or(ArrayView());
    }
    [[nodiscard]] ColumnView expectedOf(const FloatColumn& output) const {
        return {run_.answer[output.buffer]->view(), output.column};
    }
    [[nodiscard]] ColumnView actualOf(const FloatColumn& output) const {
        const auto& values = actual_[output.buffer];
        return {values ? values->view() : ArrayView(), output.column};
    }
    [[nodiscard]] Tolerance toleranceOf(const FloatColumn& output) const {
        Leeway leeway = run_.leeway;
        leeway.terms = scales_.terms;
        return leeway.widen(output.column.tolerance, output.column.type);
    }
    [[nodiscard]] double typicalOf(const FloatColumn& output) const {
        return typicalMagnitude(output.column, {run_.answer[output.buffer]->view(), run_.state.garbage});
    }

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

    /// The errors over their bounds, at the element where that is largest.
    [[nodiscard]] double worstExcess() const {
        double worst = 0;
        for (const FloatColumn& output : outputs_) {
            const ColumnView expected = expectedOf(output);
            const ColumnView actual = actualOf(output);
            const Tolerance tolerance = toleranceOf(output);
            const std::span<const float> scales = grown_[output.buffer]->as<float>();
            worst =
                std::max(worst, largestOverRows(expected.size(), [&](std::uint64_t row) {
                             const double error = std::abs(actual[row] - expected[row]);
                             if (!std::isfinite(error) || error == 0) {
                                 return 0.0;
                             }
                             return error / tolerance.boundAt(expected[row], scales[expected.elementOf(row)]);
                         }));
        }
        return worst;
    }

    /// Whether some error is far too large for the largest value or scale of its whole column.
    [[nodiscard]] bool isHopeless() const {
        return std::ranges::any_of(outputs_, [&](const FloatColumn& output) {
            const ColumnView expected = expectedOf(output);
            const ColumnView actual = actualOf(output);
            const std::span<const float> scales = grown_[output.buffer]->as<float>();
            const auto ifFinite = [](double value) { return std::isfinite(value) ? std::abs(value) : 0; };
            const double error = largestOverRows(
                expected.size(), [&](std::uint64_t row) { return ifFinite(actual[row] - expected[row]); });
            const double size = largestOverRows(expected.size(), [&](std::uint64_t row) {
                return std::max<double>(ifFinite(expected[row]), scales[expected.elementOf(row)]);
            });
            return error > 1000 * toleranceOf(output).boundAt(size);
        });
    }

    /// For a job with no floats that are safe to move.
    void assumeTypicalScales() {
        for (const FloatColumn& output : outputs_) {
            grow(output, [scale = typicalOf(output) / 4](std::uint64_t) { return scale; });
        }
        noteTerms(1);
    }

    /// Each input feeds about `fanOut` outputs, so the outputs share that many terms for each input.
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

    [[nodiscard]] double movedValue(Move move, double value, std::uint64_t seed) const {
        switch (move) {
        case Move::Negate:
            return -value;
        case Move::NegateAndShrink:
            return -value / shrinking;
        case Move::AwayFromZero:
            return value + std::copysign(1.0, value);
        default:
            return value * (1 + (step_ * static_cast<std::int32_t>(scramble(seed)) * 0x1p-30));
        }
    }

    void moveColumn(Move move, const FloatColumn& input, HostArray& moved) const {
        const ColumnView start(startOf(input.buffer), input.column);
        const auto store = [&](std::uint64_t row, double value) {
            storeFloat(value, input.column.type, &moved.bytes()[start.byteOffsetOf(row)]);
        };
        if (move != Move::Nudge && !run_.workload.mayHoldAnyValues(input.buffer)) {
            return;
        }
        if (move == Move::OneValue) {
            // It is large, so that a long sum does not round it away.
            const double typical = typicalMagnitude(input.column, {startOf(input.buffer)});
            return store(start.size() / 3, start[start.size() / 3] + (16 * typical));
        }
        const std::uint64_t stream = scramble((scales_.nudges << 16U) + input.buffer + 1);
        forEachRow(start.size(), [&](std::uint64_t row) {
            store(row,
                  movedValue(move, start[row], stream + (start.byteOffsetOf(row) * 0x9E3779B97F4A7C15U)));
        });
    }

    void runWith(Move move) {
        ++scales_.nudges;
        for (auto input = inputs_.begin(); input != inputs_.end();) {
            const std::size_t buffer = input->buffer;
            HostArray moved(startOf(buffer));
            for (; input != inputs_.end() && input->buffer == buffer; ++input) {
                moveColumn(move, *input, moved);
            }
            run_.trial.setInput(buffer, moved.view());
        }
        run_.trial.poison(run_.state.garbage);
        {
            const ObservedWait wait(observer_, "a launch");
            run_.trial.run();
        }
        double respondingOutputs = 0;
        for (auto output = outputs_.begin(); output != outputs_.end();) {
            const std::size_t buffer = output->buffer;
            HostArray response = downloadWhole(run_.trial, buffer);
            for (; output != outputs_.end() && output->buffer == buffer; ++output) {
                const ColumnView moved(response.view(), output->column);
                if (move == Move::OneValue) {
                    respondingOutputs += countResponses(*output, moved);
                } else if (move != Move::Negate) {
                    growByResponse(move, *output, moved);
                }
            }
            if (move == Move::Negate) {
                negated_[buffer] = std::move(response);
            }
        }
        noteTerms(respondingOutputs);
    }

    [[nodiscard]] double countResponses(const FloatColumn& output, const ColumnView& moved) const {
        const ColumnView actual = actualOf(output);
        double count = 0;
        for (std::uint64_t row = 0; row < actual.size(); ++row) {
            count += std::ranges::equal(moved.bytesAt(row), actual.bytesAt(row)) ? 0 : 1;
        }
        return count;
    }

    void growByResponse(Move move, const FloatColumn& output, const ColumnView& moved) {
        const ColumnView actual = actualOf(output);
        // Whatever the tolerance, an error may be only an eighth of the response.
        const double step = std::max(step_, 8 * toleranceOf(output).relative);
        const double typical = typicalOf(output);
        const auto& ifNegated = negated_[output.buffer];
        const ColumnView negated(ifNegated ? ifNegated->view() : ArrayView(), output.column);
        grow(output, [&](std::uint64_t row) {
            const bool isUnwritten = moved[row] != 0 && moved.holdsGarbageAt(row, run_.state.garbage);
            if (isUnwritten) {
                return 0.0;
            }
            if (move == Move::Nudge) {
                return std::abs(moved[row] - actual[row]) / step;
            }
            // An output that is proportional to the inputs on the other side has terms that large here too.
            // Any other, such as an exponential, may be far larger there than anything that it adds up here.
            const double size = std::abs(moved[row]);
            if (move == Move::NegateAndShrink &&
                std::abs(std::log2(shrinking * size / std::abs(negated[row]))) < 1) {
                return tailShare * std::abs(negated[row]);
            }
            if (move == Move::AwayFromZero) {
                return tailShare * std::min({size, typical, 1.0});
            }
            return tailShare * std::min(size, typical);
        });
    }

    void restoreTrial() {
        for (auto input = inputs_.begin(); input != inputs_.end(); ++input) {
            if (input == inputs_.begin() || std::prev(input)->buffer != input->buffer) {
                run_.trial.setInput(input->buffer, startOf(input->buffer));
            }
        }
        run_.trial.poison(run_.state.garbage);
        for (std::size_t index = 0; index < actual_.size(); ++index) {
            if (const auto& values = actual_[index]) {
                run_.trial.setOutput(index, values->view());
            }
        }
    }

    const DoubtfulRun& run_;
    RoundingScales& scales_;
    RunObserver& observer_;
    std::vector<FloatColumn> inputs_;  ///< Those that are safe to move, in the order of their buffers.
    std::vector<FloatColumn> outputs_; ///< Those that have an answer.
    std::vector<std::optional<HostArray>> actual_;  ///< By buffer: what the doubtful run left.
    std::vector<std::optional<HostArray>> negated_; ///< By buffer: the outputs after Move::Negate.
    std::vector<std::shared_ptr<HostArray>> grown_; ///< The arrays of `scales_`, which may be written here.
    double step_ = 0x1p-10;                         ///< A nudge's usual share of the value.
};

} // namespace

bool measureRounding(const DoubtfulRun& run, RoundingScales& scales, RunObserver& observer) {
    return RoundingProbe(run, scales, observer).explainErrors();
}

} // namespace kernelscope
