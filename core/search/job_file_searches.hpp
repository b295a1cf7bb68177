#pragma once

#include "search/learning/learner.hpp"
#include "search/search.hpp"

#include <span>

namespace kernelscope {

/// Tries the candidates of a list in their order. The list must outlive it.
class ListedSearch : public Search {
public:
    explicit ListedSearch(std::span<const std::size_t> candidates) : left_(candidates) {}

    std::optional<std::size_t> next() override {
        if (left_.empty()) {
            return std::nullopt;
        }
        const std::size_t candidate = left_.front();
        left_ = left_.subspan(1);
        return candidate;
    }
    void record(std::size_t /*candidate*/, double /*microseconds*/) override {}
    [[nodiscard]] std::size_t queued() const override { return left_.size(); }
    [[nodiscard]] std::size_t lookahead() const override { return Learner::longestLookahead; }

private:
    std::span<const std::size_t> left_;
};

/// Lets a Learner choose among more candidates than the budget can try.
class LearningSearch : public Search {
public:
    LearningSearch(const Domain& domain, std::size_t viableCount, std::size_t budget, std::uint64_t seed)
        : learner_(domain, budget, seed), lookahead_(Learner::lookaheadFor(budget)), left_(viableCount) {}

    std::optional<std::size_t> next() override { return learner_.next(); }
    void record(std::size_t candidate, double microseconds) override {
        learner_.record(candidate, microseconds);
        if (left_ > 0) {
            --left_;
        }
    }
    [[nodiscard]] std::size_t queued() const override { return left_; }
    [[nodiscard]] std::size_t lookahead() const override { return lookahead_; }

private:
    Learner learner_;
    std::size_t lookahead_;
    std::size_t left_;
};

} // namespace kernelscope
