#pragma once

#include "runs/sweep.hpp"
#include "search/search_space.hpp"

namespace kernelscope {

/// The candidates of one built-in variant: every combination of the values (levels) on its axes.
struct Lattice {
    struct Axis {
        std::size_t levels = 1;
        bool isOrdered = true; ///< If false, all levels are neighbours of each other.
    };

    std::vector<Axis> axes; ///< From one candidate to the next, the last axis varies fastest.
    std::size_t first = 0;  ///< Its first candidate. The others follow without a gap.
    std::size_t start = 0;  ///< The candidate to try first.

    [[nodiscard]] std::size_t size() const {
        std::size_t count = 1;
        for (const Axis& axis : axes) {
            count *= axis.levels;
        }
        return count;
    }
};

/// The candidates for one problem of a built-in case: a lattice of dispatches for each variant.
class LatticeSpace : public SearchSpace {
public:
    enum class State : std::uint8_t {
        Viable,
        Refused,  ///< It violates a constraint that can be tested without building.
        Redundant ///< It repeats another candidate's launch, or a generated grid does not suit it.
    };

    /// Returns one space for each of the sweep's problems on each device. Throws InputError.
    static SearchSpaces allOf(const Sweep& sweep, std::span<const DeviceInfo> devices);

    /// It has no candidates until allOf() adds the lattices.
    LatticeSpace(DeviceInfo chosen, Job job);

    [[nodiscard]] const std::vector<Lattice>& lattices() const { return lattices_; }
    [[nodiscard]] std::size_t candidateCount() const { return candidates_.size(); }
    [[nodiscard]] State stateOf(std::size_t candidate) const { return candidates_.at(candidate).state; }

    [[nodiscard]] Traits traits() const override { return {}; }
    [[nodiscard]] const Job& problemJob() const override { return job_; }
    [[nodiscard]] Job jobOf(std::size_t candidate) const override;
    [[nodiscard]] bool isViable(std::size_t candidate) const override;
    [[nodiscard]] std::size_t viableCount() const override;
    [[nodiscard]] std::vector<Job> sampleJobs() const override;
    [[nodiscard]] std::vector<std::size_t> candidatesFor(std::span<const Result> rows) const override;
    [[nodiscard]] std::unique_ptr<Search> makeSearch(const SearchRules& rules) const override;
    [[nodiscard]] std::optional<std::size_t> untunedCandidate() const override { return untuned_; }

private:
    struct Candidate {
        BuiltInWorkload workload;
        State state = State::Viable;
    };

    /// Adds a lattice for the workload's variant, or for every variant if it leaves the choice to `auto`.
    void addVariantsOf(const BuiltInWorkload& workload, const Sweep& sweep);
    [[nodiscard]] bool hasVariant(const std::string& variant) const;
    void addLattice(const std::string& variant, const Sweep& sweep);
    /// Marks the refused and redundant candidates of the newest lattice, and sets its `start` to the viable
    /// candidate nearest to the variant's default. `hasGeneratedGrids` means that the grids were chosen here,
    /// and not by the user.
    void classify(Lattice& lattice, const LaunchPlan& defaultPlan, bool hasGeneratedGrids);
    /// The candidate that launches what `auto` would without any tuning, if there is one.
    [[nodiscard]] std::optional<std::size_t> findUntuned() const;

    Job job_; ///< What all candidates share.
    std::vector<Candidate> candidates_;
    std::vector<Lattice> lattices_;
    std::optional<std::size_t> untuned_;
};

} // namespace kernelscope
