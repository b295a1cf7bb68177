#pragma once

#include <vector>

namespace kernelscope {

/// Predicts the score of a point from the scores of known points that are like it, and says how unsure it is.
/// Two points are alike by exp(-sum of weight * difference) over their features. The notation is that of
/// Rasmussen and Williams, "Gaussian Processes for Machine Learning", chapters 2 and 5.
class GaussianProcess {
public:
    using Vector = std::vector<float>;

    struct Prediction {
        double mean = 0;
        double deviation = 0;
    };

    explicit GaussianProcess(const std::vector<double>& expectedWeights);

    /// Forgets the later points, and keeps the weights.
    void keepFirst(std::size_t count);
    /// Until it has a score, a point only makes predictions near it surer.
    void add(Vector point);
    /// One for each point, with a mean of 0.
    void setScores(Vector scores);
    /// Moves the weights and the noise toward those that explain the scores best.
    void learn();

    [[nodiscard]] Prediction predict(const Vector& point) const;

private:
    /// A weight or the noise. It is kept as a logarithm, so that it stays positive.
    struct Setting {
        double expected = 0;
        double value = 0;
    };

    [[nodiscard]] float likeness(const Vector& one, const Vector& other) const;
    /// The likeness to each point that is in the factor.
    [[nodiscard]] Vector likenesses(const Vector& point) const;
    /// Solves L x = b in place. The elements before `first` must be 0.
    void solveLower(Vector& b, std::size_t first = 0) const;
    void extendFactor();
    void applySettings();
    /// The gradient of the logarithm of the likelihood, by setting.
    [[nodiscard]] std::vector<double> gradient() const;

    std::vector<Setting> settings_; ///< The noise is last.
    Vector weights_;
    float noise_ = 0;
    std::vector<Vector> points_;
    std::vector<Vector> factor_; ///< The rows of L, the Cholesky factor of the points' likenesses K.
    Vector scores_;
    Vector alpha_; ///< K^-1 scores
    float variance_ = 1;
};

} // namespace kernelscope
