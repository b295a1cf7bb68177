#pragma once

#include "measure/job_data.hpp"
#include "plan/input_values.hpp"

#include <memory>
#include <vector>

namespace kernelscope {

/// A problem's inputs and correct outputs, cached for as long as the following jobs can reuse them.
class CaseData : public JobData {
public:
    /// Prepares the problem's input. Data that cannot be reused is freed first, to limit peak memory.
    void switchTo(const Problem& problem);

    [[nodiscard]] std::vector<ArrayView> inputs() override { return {input(InputSet::Timed)}; }
    bool changeInputs(Trial& trial, InputSet from, InputSet set) override;
    bool giveUnseenInputs(Trial& trial, std::uint64_t number) override;
    [[nodiscard]] std::vector<StartState> runsAfterTiming() const override;
    /// The answer for the timed input is cached if it is small. Any other answer is computed on each call.
    void giveAnswer(StartState state, const Expect& expect) override;
    [[nodiscard]] std::string addInputsToFault(const std::string& fault, InputSet set,
                                               const MismatchMap* map) override;
    [[nodiscard]] std::uint64_t bytesMoved(std::span<const std::uint64_t> answerBytes) const override;
    [[nodiscard]] std::optional<std::uint64_t> operations() const override;
    [[nodiscard]] std::optional<double> referenceUs() const override { return referenceUs_; }

private:
    /// An Expected that owns its values.
    struct Piece {
        std::size_t output;
        HostArray values;
        std::vector<double> magnitudes;
    };

    /// How to generate the input of a set other than the timed one.
    [[nodiscard]] InputRecipe recipeOf(InputSet set) const;
    /// Generates the values if necessary. Asking for another untimed set invalidates the view of the previous
    /// one.
    ArrayView input(InputSet set);
    /// Runs the CPU reference on the timed input, passes its pieces to `expect`, and caches a small answer.
    void computeTimedAnswer(const Expect& expect);

    Problem problem_;
    ValueRange range_;
    std::shared_ptr<const HostArray> values_; ///< The timed input.
    InputRecipe otherRecipe_;
    std::optional<HostArray> otherValues_; ///< The latest set besides the timed one.
    std::vector<Piece> cachedAnswer_; ///< For the timed input. Empty if it is not known yet, or too large.
    double referenceUs_ = 0;
};

} // namespace kernelscope
