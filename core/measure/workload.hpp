#pragma once

#include "cases/test_case.hpp"

#include <memory>
#include <vector>

namespace kernelscope {

/// A problem's input and right answer, kept for as long as the following jobs can use them.
class Workload {
public:
    /// Frees what the new problem cannot use before it makes anything.
    void switchTo(const Problem& problem);

    [[nodiscard]] ArrayView input() const { return values_->view().slice(0, problem_.size); }

    /// Hands over the right answer. A small one is computed once, a large one each time.
    void answer(const Expect& expect);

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
