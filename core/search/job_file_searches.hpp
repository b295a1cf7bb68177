#pragma once

#include "search/learning/learner.hpp"
#include "search/search.hpp"

#include <span>

namespace kernelscope {

/// Tries the candidates of a list in their order. The list must outlive it.
class ListedSearch : public Search {
public:
    explicit ListedSearch(std::span<const std::size_t> candidates) : remaining_(candidates) {}

    std::optional<std::size_t> next() override {
        if (remaining_.empty()) {
            return std::nullopt;
        }
        const std::size_t candidate = remaining_.front();
        remaining_ = remaining_.subspan(1);
        return candidate;
    }
    void record(std::size_t /*candidate*/, double /*microseconds*/) override {}
    [[nodiscard]] std::size_t queued() const override { return remaining_.size(); }
    [[nodiscard]] std::size_t lookahead() const override { return Learner::longestLookahead; }

private:
    std::span<const std::size_t> remaining_;
};

/// Lets a Learner choose among more candidates than the budget can try. A candidate is viable if the device
/// does not refuse it, and it repeats no other.
class LearningSearch : public Search {
public:
    LearningSearch(const Domain& domain, std::size_t viableCount, std::size_t budget, std::uint64_t seed)
        : learner_(domain, budget, seed), lookahead_(Learner::lookaheadFor(budget)), remaining_(viableCount) {
    }

    std::optional<std::size_t> next() override { return learner_.next(); }
    void record(std::size_t candidate, double microseconds) override {
        learner_.record(candidate, microseconds);
        if (remaining_ > 0) {
            --remaining_;
        }
    }
    [[nodiscard]] std::size_t queued() const override { return remaining_; }
    [[nodiscard]] std::size_t lookahead() const override { return lookahead_; }

private:
    Learner learner_;
    std::size_t lookahead_;
    std::size_t remaining_; ///< How many viable candidates have not been recorded yet.
};

} // namespace kernelscope
