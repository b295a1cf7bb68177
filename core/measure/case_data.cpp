#include "measure/case_data.hpp"

#include "cases/catalogue.hpp"
#include "measure/stopwatch.hpp"

namespace kernelscope {
namespace {

/// Larger reference outputs are not cached. Their cases do little work per element, so recomputing is cheap.
constexpr std::uint64_t maxRememberedBytes = 64 * MiB;

} // namespace

void CaseData::switchTo(const Problem& problem) {
    if (values_ && problem == problem_) {
        return;
    }
    remembered_.clear();
    const ValueRange range = findCase(problem.caseName).inputRange(problem);
    const bool sharesInput = values_ && problem.type == problem_.type && problem.size == problem_.size &&
                             problem.data == problem_.data && range == range_;
    problem_ = problem;
    range_ = range;
    if (sharesInput) {
        return;
    }
    values_ = problem.data.values;
    if (!values_) {
        values_ =
            std::make_shared<HostArray>(generateValues(problem.type, problem.size, problem.data, range));
    }
}

std::uint64_t CaseData::bytesMoved(std::span<const std::uint64_t> answerBytes) const {
    return findCase(problem_.caseName).bytesMoved(problem_, answerBytes.front());
}

std::optional<std::uint64_t> CaseData::operations() const {
    return findCase(problem_.caseName).operations(problem_);
}

void CaseData::giveAnswer(std::byte /*poison*/, const Expect& expect) {
    for (const Piece& piece : remembered_) {
        expect({piece.output, piece.values.view(), piece.magnitudes});
    }
    if (!remembered_.empty()) {
        return;
    }

    std::vector<Piece> pieces;
    std::uint64_t bytes = 0;
    double listenerUs = 0;
    const Stopwatch whole;
    findCase(problem_.caseName).reference(problem_, input(), [&](const Expected& piece) {
        const Stopwatch listener;
        expect(piece);
        bytes += piece.values.bytes.size() + piece.magnitudes.size_bytes();
        if (bytes <= maxRememberedBytes) {
            pieces.push_back(
                {piece.output, HostArray(piece.values), {piece.magnitudes.begin(), piece.magnitudes.end()}});
        } else {
            pieces.clear();
        }
        listenerUs += listener.microseconds();
    });
    referenceUs_ = whole.microseconds() - listenerUs;
    remembered_ = std::move(pieces);
}

} // namespace kernelscope
