#pragma once

#include <cstddef>
#include <vector>

namespace kernelscope {

/// Gaussian-process regression: it predicts the score of a point from the scores of known points near it, and
/// says how uncertain that is. The covariance of two points is exp(-sum of weight * difference) over their
/// features, in units of the signal variance. The notation is that of Rasmussen and Williams, "Gaussian
/// Processes for Machine Learning", chapters 2 and 5.
class GaussianProcess {
public:
    using Vector = std::vector<float>;

    struct Prediction {
        double mean = 0;
        double deviation = 0; ///< The standard deviation.
    };

    /// Takes the initial weight of each feature. fitHyperparameters() adjusts the weights later.
    explicit GaussianProcess(const std::vector<double>& priorWeights);

    /// Forgets all but the first `count` points. The hyperparameters stay.
    void truncate(std::size_t count);
    /// Adds a known point. Until setScores() gives it a score, it only lowers the deviation of predictions
    /// near it.
    void add(Vector point);
    /// Takes one score for each point. The scores must have a mean of 0.
    void setScores(Vector scores);
    /// Moves the weights and the noise variance toward those that explain the scores best.
    void fitHyperparameters();

    [[nodiscard]] Prediction predict(const Vector& point) const;

private:
    /// A weight or the noise variance. It is stored as a logarithm, so that it stays positive.
    struct Hyperparameter {
        double priorMean = 0;
        double value = 0;
    };

    [[nodiscard]] float covariance(const Vector& one, const Vector& other) const;
    /// The covariance of `point` with each point that is in the Cholesky factor.
    [[nodiscard]] Vector covariances(const Vector& point) const;
    /// Solves L x = b in place. The elements before `first` must be 0.
    void solveLower(Vector& b, std::size_t first = 0) const;
    /// Solves L^T x = b in place.
    void solveUpper(Vector& b) const;
    /// Adds a row to the Cholesky factor for each point that lacks one.
    void extendFactor();
    /// Sets `weights_` and `noiseVariance_` from `hyperparameters_`, and computes the Cholesky factor anew.
    void applyHyperparameters();
    /// The gradient of the logarithm of the marginal likelihood times the prior, by hyperparameter.
    [[nodiscard]] std::vector<double> gradient() const;

    std::vector<Hyperparameter> hyperparameters_; ///< The weights, and then the noise variance.
    Vector weights_;
    float noiseVariance_ = 0; ///< As a fraction of the signal variance.
    float signalVariance_ = 1;
    std::vector<Vector> points_;
    std::vector<Vector> factor_; ///< The rows of L, the Cholesky factor of the points' covariance matrix K.
    Vector scores_;
    Vector alpha_; ///< K^-1 scores
};

} // namespace kernelscope
