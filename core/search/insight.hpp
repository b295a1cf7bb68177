#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// What a search's candidates show beside the winner. A search tries fast candidates far more often than slow
/// ones, so averages would mislead, and everything here comes from the best times.
class Insight {
public:
    struct Improvement {
        std::size_t tried = 0;
        double microseconds = 0;
    };

    struct Effect {
        std::string parameter;
        std::vector<std::string>
            bestValues; ///< Those that came within 2% of the best time, the fastest first.
        /// The best time with any other value, over the best time. Empty if no other value passed.
        std::optional<double> costOfOthers;
    };

    /// Takes a measured candidate, and the number of candidates that have been tried with it.
    void add(const Result& row, std::size_t tried);

    /// Each candidate that was faster than all before it.
    [[nodiscard]] const std::vector<Improvement>& improvements() const { return improvements_; }
    /// The parameters that passed with several values. The one that matters most is first.
    [[nodiscard]] std::vector<Effect> effects() const;

private:
    std::vector<Improvement> improvements_;
    std::map<std::string, std::map<std::string, double>> bestTimes_; ///< By parameter and value.
};

} // namespace kernelscope
