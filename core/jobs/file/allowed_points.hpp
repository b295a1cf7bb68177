#pragma once

#include "jobs/file/walk.hpp"

namespace kernelscope {

/// The most combinations that a job file may have, so that each can be numbered in 64 bits.
inline constexpr std::uint64_t maxCombinations = 1'000'000'000'000'000'000;

/// The combinations of a job file's parameters that meet its constraints. There may be far too many to list,
/// so it splits the parameters into clusters that share no constraint, and lists each cluster on its own.
class AllowedPoints {
public:
    using Positions = std::vector<std::size_t>;

    /// `file` must outlive this. Throws InputError if a constraint cannot be evaluated.
    AllowedPoints(const JobFile& file, Variables sizes);

    /// It is only an upper bound if a cluster was too large to list.
    [[nodiscard]] std::uint64_t count() const;
    [[nodiscard]] bool isCountExact() const;
    /// Names the fewest constraints that leave no combination. The count must be 0.
    [[nodiscard]] Diagnostic whyNone() const;

    /// The combination with this number, which must be below count(). If the count is not exact, only 0 will
    /// do.
    [[nodiscard]] Positions at(std::uint64_t number) const;
    /// A random combination. The count must be above 0.
    [[nodiscard]] Positions draw(std::mt19937_64& random) const;
    bool allows(Walk::Positions positions);

private:
    struct Cluster {
        std::vector<std::size_t> members; ///< Positions among the file's parameters.
        std::vector<JobAxis> axes;
        std::vector<LocatedText> constraints;
        /// Allowed combinations, each as one number whose digits are the positions.
        std::vector<std::uint64_t> known;
        bool isWhole = true; ///< If false, `known` is a sample.

        /// Adds a combination of the members to `known`.
        void note(Walk::Positions positions);
        /// Sets the members' entries in `positions` to the known combination at `index`.
        void write(std::size_t index, Positions& positions) const;
    };

    void formClusters();
    void explore(Cluster& cluster) const;

    const JobFile& file_;
    Variables sizes_;
    Walk all_;
    std::vector<Cluster> clusters_;
};

} // namespace kernelscope
