#pragma once

#include "measure/job_data.hpp"

#include <memory>
#include <vector>

namespace kernelscope {

/// A problem's input and correct output, cached for as long as the following jobs can reuse them.
class CaseData : public JobData {
public:
    /// Prepares the problem's input. Data that cannot be reused is freed first, to limit peak memory.
    void switchTo(const Problem& problem);

    [[nodiscard]] std::vector<ArrayView> inputs() const override { return {input()}; }
    /// A small answer is computed once, and a large one each time.
    void giveAnswer(std::byte poison, const Expect& expect) override;
    [[nodiscard]] std::uint64_t bytesMoved(std::span<const std::uint64_t> answerBytes) const override;
    [[nodiscard]] std::optional<std::uint64_t> operations() const override;
    [[nodiscard]] std::optional<double> referenceUs() const override { return referenceUs_; }

private:
    struct Piece {
        std::size_t output;
        HostArray values;
        std::vector<double> magnitudes;
    };

    [[nodiscard]] ArrayView input() const { return values_->view().slice(0, problem_.size); }

    Problem problem_;
    ValueRange range_;
    std::shared_ptr<const HostArray> values_;
    std::vector<Piece> remembered_;
    double referenceUs_ = 0;
};

} // namespace kernelscope
