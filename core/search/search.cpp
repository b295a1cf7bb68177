#include "search/search.hpp"

#include "search/hill_climb.hpp"
#include "search/learning/learner.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// A space of this size is always searched in full.
constexpr std::size_t smallSpace = 32;
constexpr std::size_t largestDefault = 200;

class ListedSearch : public Search {
public:
    explicit ListedSearch(std::span<const std::size_t> candidates) : left_(candidates) {}

    std::optional<std::size_t> next() override {
        return left_.empty() ? std::nullopt : std::optional(std::exchange(left_, left_.subspan(1)).front());
    }
    void record(std::size_t /*candidate*/, double /*microseconds*/) override {}
    [[nodiscard]] std::size_t queued() const override { return left_.size(); }
    [[nodiscard]] std::size_t foresight() const override { return Learner::lookaheadFor(largestDefault); }

private:
    std::span<const std::size_t> left_;
};

class LearningSearch : public Search {
public:
    LearningSearch(const JobSpace& space, std::size_t budget, std::uint64_t seed)
        : learner_(space.domain(), budget, seed), foresight_(Learner::lookaheadFor(budget)),
          left_(space.viableCount()) {}

    std::optional<std::size_t> next() override { return learner_.next(); }
    void record(std::size_t candidate, double microseconds) override {
        learner_.record(candidate, microseconds);
        left_ -= left_ > 0 ? 1 : 0;
    }
    [[nodiscard]] std::size_t queued() const override { return left_; }
    [[nodiscard]] std::size_t foresight() const override { return foresight_; }

private:
    Learner learner_;
    std::size_t foresight_;
    std::size_t left_;
};

} // namespace

Budget budgetFor(const SearchSpace& space, const SearchRules& rules) {
    if (rules.budget.isGiven() || rules.isExhaustive || !space.ofJobFile) {
        return rules.budget;
    }
    if (const Budget& own = space.ofJobFile->file().budget; own.isGiven()) {
        return own;
    }
    const auto byCount = static_cast<std::size_t>(4 * std::sqrt(real(space.viableCount())));
    return {.candidates = std::clamp(byCount, smallSpace, largestDefault)};
}

std::unique_ptr<Search> searchOf(const SearchSpace& space, const SearchRules& rules) {
    const std::size_t viable = space.viableCount();
    if (!space.ofJobFile) {
        return std::make_unique<HillClimb>(space, rules.isExhaustive || viable <= smallSpace);
    }
    const Budget budget = budgetFor(space, rules);
    const bool triesAll = rules.isExhaustive || viable <= budget.candidates.value_or(smallSpace);
    if (triesAll && !space.ofJobFile->listed().empty()) {
        return std::make_unique<ListedSearch>(space.ofJobFile->listed());
    }
    return std::make_unique<LearningSearch>(*space.ofJobFile, budget.candidates.value_or(largestDefault),
                                            rules.seed);
}

} // namespace kernelscope
