#pragma once

#include "search/learning/domain.hpp"

namespace kernelscope {

/// Describes a candidate by numbers that tend to decide a kernel's speed: each parameter's level (the index
/// of its value), the logarithm of its value, whether the value is a power of two, and the product of each
/// pair of parameters, since such a product is often the size of a tile or a group. GaussianProcess counts
/// any difference of 1 or more in a feature as 1.
class Features {
public:
    explicit Features(const Domain& domain);

    /// The value of each feature for one candidate.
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
    /// Adds the features of a single axis, with weights that are multiples of `weight`.
    void addAxis(std::size_t axis, const std::vector<double>& values, double weight);
    /// Adds a feature for the product of each pair of axes whose values are positive numbers.
    void addProducts(const Domain& domain);

    std::vector<std::vector<Term>> features_;
    std::vector<double> weights_;
};

} // namespace kernelscope
