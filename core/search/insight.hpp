#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// Identifies a job file's candidate across sizes, by its parameters and its group. Both are stored as text,
/// since that takes little memory.
struct CandidateKey {
    std::string parameters; ///< As formatParameters() gives them.
    std::string group;      ///< Empty unless the search chose it.

    static CandidateKey of(const Result& row);
    /// "TILE=16 WORK=4, group 64".
    [[nodiscard]] std::string describe() const;

    auto operator<=>(const CandidateKey&) const = default;
};

/// How a candidate ran at one size.
struct CandidateRun {
    double microseconds = 0;
    DispatchSettings launch; ///< Its grid and group.

    static CandidateRun of(const Result& row) {
        return {row.medianUs.value_or(0), {row.grid(), row.group()}};
    }
};

/// Statistics of a search: how the best time fell, and how much each parameter matters. A search tries fast
/// candidates far more often than slow ones, so averages would mislead, and everything here comes from the
/// best times.
class Insight {
public:
    /// A new best time.
    struct Improvement {
        std::size_t tried = 0; ///< How many candidates had been tried by then.
        double microseconds = 0;
    };

    /// How much one parameter matters.
    struct Effect {
        std::string parameter;
        /// The values that came within 2% of the best time, the fastest first.
        std::vector<std::string> bestValues;
        /// The best time with a value outside `bestValues`, divided by the best time of all. Empty if no such
        /// value passed.
        std::optional<double> costOfOthers;

        /// The parameter, its best values and the cost, for a table.
        [[nodiscard]] std::vector<std::string> cells() const;
    };

    /// Takes a measured candidate, and the number of candidates that have been tried so far, itself included.
    void add(const Result& row, std::size_t tried);

    /// Each candidate that was faster than all before it.
    [[nodiscard]] const std::vector<Improvement>& improvements() const { return improvements_; }
    /// One effect for each parameter that passed with several values. The one that matters most is first. The
    /// values in `winner` always count as best, since the confirmation is more reliable than the search.
    [[nodiscard]] std::vector<Effect> effects(const ParameterList& winner = {}) const;
    /// The latest run of each measured candidate of a job file.
    [[nodiscard]] const std::map<CandidateKey, CandidateRun>& runs() const { return runs_; }

private:
    std::vector<Improvement> improvements_;
    std::map<std::string, std::map<std::string, double>> bestTimes_; ///< By parameter and value.
    std::map<CandidateKey, CandidateRun> runs_;
};

/// "12% slower" for 1.12, and "3.40 times as slow" for 3.4.
std::string formatLoss(double factor);

} // namespace kernelscope
