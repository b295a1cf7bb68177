#pragma once

#include "jobs/file/budget.hpp"
#include "model/result.hpp"
#include "plan/launch_plan.hpp"
#include "search/search.hpp"

#include <memory>
#include <span>
#include <vector>

namespace kernelscope {

struct SearchRules {
    bool isExhaustive = false;
    Budget budget; ///< If empty, the space's default applies.
    std::uint64_t seed = 0;
    std::optional<std::size_t> builders; ///< The most workers that may build ahead on each machine.
};

/// The ways in which one device might solve one problem. Each way, or candidate, is a number that stands for
/// a job. LatticeSpace holds the built-in variants, and JobFileSpace the parameters of a job file. The tuner
/// knows only this interface.
class SearchSpace {
public:
    /// With no more viable candidates than this, a search tries all of them unless its budget is smaller.
    static constexpr std::size_t smallCount = 32;

    /// What a search of this space is allowed to do.
    struct Traits {
        /// A number means the same candidate in the spaces of the other sizes, so the winners of those sizes
        /// can be tried in this one.
        bool sharesCandidatesAcrossSizes = false;
        /// Machines with the same kind of device may each measure some of the candidates.
        bool canBeSplitAmongMachines = false;
        /// All candidates have the same inputs and answers, which may stay on the device between them.
        bool leavesDataOnDevice = false;
        /// The search knows from the start how many candidates it will try, so the time left can be
        /// estimated.
        bool hasKnownLength = false;
    };

    SearchSpace(const SearchSpace&) = delete;
    SearchSpace& operator=(const SearchSpace&) = delete;
    virtual ~SearchSpace() = default;

    [[nodiscard]] const DeviceInfo& device() const { return device_; }
    [[nodiscard]] virtual Traits traits() const = 0;
    /// A job that has what all candidates share, such as the size, the data and the timing method.
    [[nodiscard]] virtual const Job& problemJob() const = 0;
    /// The user's program that the candidates' parameters are for. Null if there is none.
    [[nodiscard]] virtual std::shared_ptr<const UserProgram> program() const { return nullptr; }

    [[nodiscard]] virtual Job jobOf(std::size_t candidate) const = 0;
    /// Whether the candidate is worth building: the device does not refuse it, and it repeats no other.
    [[nodiscard]] virtual bool isViable(std::size_t candidate) const = 0;
    [[nodiscard]] virtual std::size_t viableCount() const = 0;
    /// If false, viableCount() is an upper bound.
    [[nodiscard]] virtual bool isCountExact() const { return true; }
    /// A few jobs whose values tend to be the longest, from which a table can take its columns and widths.
    [[nodiscard]] virtual std::vector<Job> sampleJobs() const = 0;
    /// The candidates to match the rows against when a search is resumed. They include every candidate that
    /// may have given one of the rows, and perhaps others.
    [[nodiscard]] virtual std::vector<std::size_t> candidatesFor(std::span<const Result> rows) const = 0;

    /// The rules' budget. If they have none and the search is not exhaustive, it is the space's default.
    [[nodiscard]] Budget budgetUnder(const SearchRules& rules) const;
    /// The space must outlive the search.
    [[nodiscard]] virtual std::unique_ptr<Search> makeSearch(const SearchRules& rules) const = 0;
    /// How many workers can build the next candidates while `job` runs on `where`.
    [[nodiscard]] virtual std::size_t builderCapacity(const DeviceInfo& /*where*/, const Job& /*job*/,
                                                      const SearchRules& /*rules*/) const {
        return 0;
    }

    /// The candidate that would run without any tuning, if the space has it.
    [[nodiscard]] virtual std::optional<std::size_t> untunedCandidate() const { return std::nullopt; }
    /// Whether there is no reference, verify function or expected value to say which outputs are right. The
    /// outputs of one candidate then serve as the answer for all others.
    [[nodiscard]] virtual bool lacksAnswer() const { return false; }
    /// In a space that lacks an answer, the candidate whose outputs should serve as one.
    [[nodiscard]] virtual std::optional<std::size_t> answerCandidate() const { return std::nullopt; }

    /// The parameters whose value in `winner` is at an end of their list, so that values beyond the list
    /// might be faster.
    [[nodiscard]] virtual std::vector<std::string> parametersAtEdge(std::size_t /*winner*/) const {
        return {};
    }
    /// What the user should know before trusting `winner`, as notes for its row.
    [[nodiscard]] virtual std::vector<std::string> notesOnWinner(std::size_t /*winner*/) const { return {}; }

protected:
    explicit SearchSpace(DeviceInfo chosen) : device_(std::move(chosen)) {}

    /// An empty budget lets the search run until it ends by itself.
    [[nodiscard]] virtual Budget defaultBudget() const { return {}; }

private:
    DeviceInfo device_;
};

using SearchSpaces = std::vector<std::shared_ptr<const SearchSpace>>;

/// Empty if the device cannot run the workload.
std::optional<LaunchPlan> tryPlan(const Workload& workload, const DeviceInfo& device);

} // namespace kernelscope
