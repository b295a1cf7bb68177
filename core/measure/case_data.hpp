#pragma once

#include "cases/built_in_case.hpp"

#include <memory>
#include <vector>

namespace kernelscope {

/// What a trial's outputs are compared with.
class Answer {
public:
    virtual ~Answer() = default;
    /// Hands it over piece by piece. `poison` is what the outputs held before the run.
    virtual void give(std::byte poison, const Expect& expect) = 0;
};

/// A problem's input and right answer, kept for as long as the following jobs can use them.
class CaseData : public Answer {
public:
    /// Frees what the new problem cannot use before it makes anything.
    void switchTo(const Problem& problem);

    [[nodiscard]] ArrayView input() const { return values_->view().slice(0, problem_.size); }

    /// A small answer is computed once, a large one each time.
    void give(std::byte poison, const Expect& expect) override;

    /// What the CPU reference took, without the time spent in `expect`.
    [[nodiscard]] double referenceUs() const { return referenceUs_; }

private:
    struct Piece {
        std::size_t output;
        HostArray values;
        std::vector<double> magnitudes;
    };

    Problem problem_;
    ValueRange range_;
    std::shared_ptr<const HostArray> values_;
    std::vector<Piece> remembered_;
    double referenceUs_ = 0;
};

} // namespace kernelscope
