#include "search/learning/gaussian_process.hpp"

#include <algorithm>
#include <cmath>

namespace kernelscope {
namespace {

using Vector = GaussianProcess::Vector;

constexpr double expectedNoise = 0.02;
/// How strongly a setting is drawn to its expected value. A few measurements would otherwise be overfitted.
constexpr double caution = 0.5;
constexpr int learningSteps = 8;
/// Keeps a pivot or a variance positive in spite of rounding.
constexpr float tiny = 1e-4F;

float dot(const Vector& one, const Vector& other, std::size_t first, std::size_t end) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t index = first; index < end; ++index) {
        sum += one[index] * other[index];
    }
    return sum;
}

float squareOf(const Vector& vector) {
    return dot(vector, vector, 0, vector.size());
}

float difference(float one, float other) {
    const float apart = std::abs(one - other);
    return apart < 1 ? apart : 1;
}

} // namespace

GaussianProcess::GaussianProcess(const std::vector<double>& expectedWeights)
    : weights_(expectedWeights.size()) {
    for (const double weight : expectedWeights) {
        settings_.push_back({std::log(weight), std::log(weight)});
    }
    settings_.push_back({std::log(expectedNoise), std::log(expectedNoise)});
    applySettings();
}

void GaussianProcess::keepFirst(std::size_t count) {
    points_.resize(count);
    factor_.resize(count);
}

void GaussianProcess::add(Vector point) {
    points_.push_back(std::move(point));
    extendFactor();
}

float GaussianProcess::likeness(const Vector& one, const Vector& other) const {
    float distance = 0;
#pragma omp simd reduction(+ : distance)
    for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
        distance += weights_[feature] * difference(one[feature], other[feature]);
    }
    return std::exp(-distance);
}

Vector GaussianProcess::likenesses(const Vector& point) const {
    Vector k(factor_.size());
    for (std::size_t known = 0; known < k.size(); ++known) {
        k[known] = likeness(point, points_[known]);
    }
    return k;
}

void GaussianProcess::solveLower(Vector& b, std::size_t first) const {
    for (std::size_t row = first; row < b.size(); ++row) {
        b[row] = (b[row] - dot(factor_[row], b, first, row)) / factor_[row][row];
    }
}

// A new point only adds a row to the factor, which is far cheaper than factoring again.
void GaussianProcess::extendFactor() {
    while (factor_.size() < points_.size()) {
        Vector row = likenesses(points_[factor_.size()]);
        solveLower(row);
        row.push_back(std::sqrt(std::max(1 + noise_ - squareOf(row), tiny)));
        factor_.push_back(std::move(row));
    }
}

void GaussianProcess::applySettings() {
    for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
        weights_[feature] = static_cast<float>(std::exp(settings_[feature].value));
    }
    noise_ = static_cast<float>(std::exp(settings_.back().value));
    factor_.clear();
    extendFactor();
}

void GaussianProcess::setScores(Vector scores) {
    scores_ = std::move(scores);
    alpha_ = scores_;
    solveLower(alpha_);
    variance_ = std::max(squareOf(alpha_) / static_cast<float>(alpha_.size()), tiny);
    for (std::size_t end = alpha_.size(); end > 0; --end) {
        const Vector& row = factor_[end - 1];
        alpha_[end - 1] /= row.back();
        for (std::size_t column = 0; column + 1 < end; ++column) {
            alpha_[column] -= row[column] * alpha_[end - 1];
        }
    }
}

// Half the trace of (alpha alpha^T - K^-1) dK, which is equation 5.9 of the book.
std::vector<double> GaussianProcess::gradient() const {
    const std::size_t count = points_.size();
    std::vector<Vector> inverse(count, Vector(count)); // the columns of L^-1
    for (std::size_t column = 0; column < count; ++column) {
        inverse[column][column] = 1;
        solveLower(inverse[column], column);
    }
    const auto surprise = [&](std::size_t one, std::size_t earlier) {
        return (alpha_[one] * alpha_[earlier] / variance_) - dot(inverse[one], inverse[earlier], one, count);
    };
    Vector sums(settings_.size());
    for (std::size_t one = 0; one < count; ++one) {
        sums.back() += surprise(one, one) / 2;
        for (std::size_t earlier = 0; earlier < one; ++earlier) {
            const float pull = surprise(one, earlier) * likeness(points_[one], points_[earlier]);
            for (std::size_t feature = 0; feature < weights_.size(); ++feature) {
                sums[feature] -= pull * difference(points_[one][feature], points_[earlier][feature]);
            }
        }
    }
    std::vector<double> slopes(settings_.size());
    for (std::size_t index = 0; index < slopes.size(); ++index) {
        const auto& [expected, value] = settings_[index];
        slopes[index] = (static_cast<double>(sums[index]) * std::exp(value)) - (caution * (value - expected));
    }
    return slopes;
}

// Rprop uses only the sign of each slope, so it needs no learning rate that suits all kernels.
void GaussianProcess::learn() {
    std::vector<double> strides(settings_.size(), 0.3);
    std::vector<double> before(settings_.size());
    for (int step = 0; step < learningSteps; ++step) {
        const std::vector<double> slopes = gradient();
        for (std::size_t index = 0; index < slopes.size(); ++index) {
            strides[index] *= slopes[index] * before[index] < 0 ? 0.5 : 1.1;
            settings_[index].value += std::copysign(strides[index], slopes[index]);
        }
        before = slopes;
        applySettings();
        setScores(scores_);
    }
}

GaussianProcess::Prediction GaussianProcess::predict(const Vector& point) const {
    Vector k = likenesses(point);
    const float mean = dot(k, alpha_, 0, alpha_.size());
    solveLower(k);
    return {static_cast<double>(mean),
            static_cast<double>(std::sqrt(std::max(1 - squareOf(k), tiny) * variance_))};
}

} // namespace kernelscope
