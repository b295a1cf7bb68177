#pragma once

#include "search/learning/domain.hpp"

namespace kernelscope {

/// Describes a candidate by numbers that tend to decide a kernel's speed: each parameter's level, its size on
/// a scale of doublings, whether it is a power of two, and the products of pairs, which are tiles and groups.
/// The model counts any difference of 1 or more in a feature as 1.
class Features {
public:
    explicit Features(const Domain& domain);

    [[nodiscard]] std::vector<float> of(const Levels& levels) const;
    /// How much each feature is expected to matter, before anything is measured.
    [[nodiscard]] const std::vector<double>& priorWeights() const { return weights_; }

private:
    /// A feature is the sum of its terms, each of which depends on the level on one axis.
    struct Term {
        std::size_t axis = 0;
        std::vector<float> byLevel;
    };

    void add(std::vector<Term> terms, double weight);
    void addAxis(std::size_t axis, const std::vector<double>& values, double weight);
    void addProducts(const Domain& domain);

    std::vector<std::vector<Term>> features_;
    std::vector<double> weights_;
};

} // namespace kernelscope
