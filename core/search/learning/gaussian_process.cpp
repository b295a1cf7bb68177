#include "search/learning/gaussian_process.hpp"

#include <algorithm>
#include <cmath>

namespace kernelscope {
namespace {

using Vector = GaussianProcess::Vector;

/// The noise that is assumed in the scores before any fit, as a fraction of the signal variance.
constexpr double priorNoiseVariance = 0.02;
/// One over the variance of the normal prior on each hyperparameter's logarithm. Without a prior, a few
/// measurements would be overfitted.
constexpr double priorPrecision = 0.5;
/// The steps of gradient ascent in one call of fitHyperparameters().
constexpr int fittingSteps = 8;
/// Keeps a pivot or a variance positive in spite of rounding.
constexpr float tiny = 1e-4F;

/// The dot product over the elements from `first` up to, but not including, `end`.
float dot(const Vector& one, const Vector& other, std::size_t first, std::size_t end) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t index = first; index < end; ++index) {
        sum += one[index] * other[index];
    }
    return sum;
}

float squaredNorm(const Vector& vector) {
    return dot(vector, vector, 0, vector.size());
}

/// The distance of two values of a feature, up to 1.
float difference(float one, float other) {
    const float apart = std::abs(one - other);
    return apart < 1 ? apart : 1;
}

} // namespace

GaussianProcess::GaussianProcess(const std::vector<double>& priorWeights) : weights_(priorWeights.size()) {
    for (const double weight : priorWeights) {
        hyperparameters_.push_back({.priorMean = std::log(weight), .value = std::log(weight)});
    }
    hyperparameters_.push_back(
        {.priorMean = std::log(priorNoiseVariance), .value = std::log(priorNoiseVariance)});
    applyHyperparameters();
}

void GaussianProcess::truncate(std::size_t count) {
    points_.resize(count);
    factor_.resize(count);
}

void GaussianProcess::add(Vector point) {
    points_.push_back(std::move(point));
    extendFactor();
}

float GaussianProcess::covariance(const Vector& one, const Vector& other) const {
    float distance = 0;
#pragma omp simd reduction(+ : distance)
    for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
        distance += weights_[feature] * difference(one[feature], other[feature]);
    }
    return std::exp(-distance);
}

Vector GaussianProcess::covariances(const Vector& point) const {
    Vector k(factor_.size());
    for (std::size_t known = 0; known < k.size(); ++known) {
        k[known] = covariance(point, points_[known]);
    }
    return k;
}

// Forward substitution. Row i of `factor_` holds only the i + 1 elements up to the diagonal.
void GaussianProcess::solveLower(Vector& b, std::size_t first) const {
    for (std::size_t row = first; row < b.size(); ++row) {
        b[row] = (b[row] - dot(factor_[row], b, first, row)) / factor_[row][row];
    }
}

// Back substitution. A row of L is a column of L^T, so each element that is solved is taken out of all the
// earlier ones at once.
void GaussianProcess::solveUpper(Vector& b) const {
    for (std::size_t end = b.size(); end > 0; --end) {
        const Vector& row = factor_[end - 1];
        b[end - 1] /= row.back();
        for (std::size_t column = 0; column + 1 < end; ++column) {
            b[column] -= row[column] * b[end - 1];
        }
    }
}

// A new point only adds a row to the factor, which is far cheaper than factoring again.
void GaussianProcess::extendFactor() {
    while (factor_.size() < points_.size()) {
        Vector row = covariances(points_[factor_.size()]);
        solveLower(row);
        // The diagonal element. A point's covariance with itself is 1, plus the noise.
        row.push_back(std::sqrt(std::max(1 + noiseVariance_ - squaredNorm(row), tiny)));
        factor_.push_back(std::move(row));
    }
}

void GaussianProcess::applyHyperparameters() {
    for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
        weights_[feature] = static_cast<float>(std::exp(hyperparameters_[feature].value));
    }
    noiseVariance_ = static_cast<float>(std::exp(hyperparameters_.back().value));
    factor_.clear();
    extendFactor();
}

void GaussianProcess::setScores(Vector scores) {
    scores_ = std::move(scores);
    alpha_ = scores_;
    solveLower(alpha_);
    // `alpha_` now holds L^-1 scores, so this is scores^T K^-1 scores / n: the signal variance under which
    // the scores are most likely.
    signalVariance_ = std::max(squaredNorm(alpha_) / static_cast<float>(alpha_.size()), tiny);
    solveUpper(alpha_);
}

// The likelihood's slope by one hyperparameter is half the trace of (alpha alpha^T - K^-1) dK, where dK is
// the slope of K by that hyperparameter. The steps are to invert L, to sum
// that trace for all hyperparameters at once, and to add the prior's slope.
std::vector<double> GaussianProcess::gradient() const {
    const std::size_t count = points_.size();
    std::vector<Vector> inverse(count, Vector(count)); // the columns of L^-1
    for (std::size_t column = 0; column < count; ++column) {
        inverse[column][column] = 1;
        solveLower(inverse[column], column);
    }
    // One element of alpha alpha^T - K^-1, with K in units of the signal variance. K^-1 is L^-T L^-1, so each
    // of its elements is the dot product of two columns of L^-1.
    const auto elementOf = [&](std::size_t one, std::size_t earlier) {
        return (alpha_[one] * alpha_[earlier] / signalVariance_) -
               dot(inverse[one], inverse[earlier], one, count);
    };
    // For the noise variance, whose sum is the last, dK is the identity, so only the diagonal counts. For a
    // weight, an element of dK is minus the covariance times the difference in that feature, which is 0 on
    // the diagonal. The matrices are symmetric, so each element below the diagonal stands for two, which
    // cancels the half.
    Vector sums(hyperparameters_.size());
    for (std::size_t one = 0; one < count; ++one) {
        sums.back() += elementOf(one, one) / 2;
        for (std::size_t earlier = 0; earlier < one; ++earlier) {
            const float weighted = elementOf(one, earlier) * covariance(points_[one], points_[earlier]);
            for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
                sums[feature] -= weighted * difference(points_[one][feature], points_[earlier][feature]);
            }
        }
    }
    std::vector<double> slopes(hyperparameters_.size());
    for (std::size_t index = 0; index < slopes.size(); ++index) {
        const auto& [priorMean, value] = hyperparameters_[index];
        // The slope is by the hyperparameter's logarithm, so the chain rule adds the factor exp(value).
        const double ofLikelihood = static_cast<double>(sums[index]) * std::exp(value);
        const double ofPrior = -priorPrecision * (value - priorMean);
        slopes[index] = ofLikelihood + ofPrior;
    }
    return slopes;
}

// Gradient ascent by Rprop (resilient propagation). It uses only the sign of each slope, so it needs no
// learning rate that suits all kernels.
void GaussianProcess::fitHyperparameters() {
    constexpr double firstStepSize = 0.3;
    constexpr double stepShrinkFactor = 0.5;
    constexpr double stepGrowthFactor = 1.1;
    std::vector<double> stepSizes(hyperparameters_.size(), firstStepSize);
    std::vector<double> previousSlopes(hyperparameters_.size());
    for (int step = 0; step < fittingSteps; ++step) {
        const std::vector<double> slopes = gradient();
        for (std::size_t index = 0; index < slopes.size(); ++index) {
            const bool hasOvershot = slopes[index] * previousSlopes[index] < 0;
            stepSizes[index] *= hasOvershot ? stepShrinkFactor : stepGrowthFactor;
            hyperparameters_[index].value += std::copysign(stepSizes[index], slopes[index]);
        }
        previousSlopes = slopes;
        applyHyperparameters();
        setScores(scores_); // Computes `alpha_` again, from the new factor.
    }
}

GaussianProcess::Prediction GaussianProcess::predict(const Vector& point) const {
    // The mean is k^T alpha, and the variance is 1 - k^T K^-1 k. The
    // mean leaves out points without a score, since `alpha_` has no elements for them.
    Vector k = covariances(point);
    const float mean = dot(k, alpha_, 0, alpha_.size());
    solveLower(k);
    const float variance = std::max(1 - squaredNorm(k), tiny) * signalVariance_;
    return {.mean = static_cast<double>(mean), .deviation = static_cast<double>(std::sqrt(variance))};
}

} // namespace kernelscope
