#pragma once

#include "jobs/file/walk.hpp"

namespace kernelscope {

/// The most combinations that a job file may have, so that each can be numbered in 64 bits.
inline constexpr std::uint64_t maxCombinations = 1'000'000'000'000'000'000;

/// The combinations of a job file's parameters that meet its constraints. There may be far too many to list,
/// so it splits the parameters into clusters that share no constraint, and lists each cluster on its own.
class AllowedPoints {
public:
    /// A combination: for each of the file's parameters, the position of its value in JobAxis::values.
    using Positions = std::vector<std::size_t>;

    /// `file` must outlive this. Throws InputError if a constraint cannot be evaluated.
    AllowedPoints(const JobFile& file, Variables sizes);

    /// The number of allowed combinations. It is only an upper bound if a cluster was too large to list.
    [[nodiscard]] std::uint64_t count() const;
    [[nodiscard]] bool isCountExact() const;
    /// Names constraints that together leave no combination, without those that are not needed for that. Call
    /// it only if count() is 0.
    [[nodiscard]] Diagnostic whyNone() const;

    /// The combination with this number, which must be below count(). If the count is not exact, the number
    /// must be 0.
    [[nodiscard]] Positions at(std::uint64_t number) const;
    /// A random combination. The count must be above 0.
    [[nodiscard]] Positions draw(std::mt19937_64& random) const;
    /// Whether the combination meets all constraints. It does not if one of them cannot be evaluated.
    bool allows(Walk::Positions positions);

private:
    /// Parameters that constraints tie to each other, together with those constraints.
    struct Cluster {
        std::vector<std::size_t> members; ///< Positions among the file's parameters.
        std::vector<JobAxis> axes;
        std::vector<LocatedText> constraints;
        /// Allowed combinations of the members. Each is packed into one number, with one digit for each
        /// member: the position of its value.
        std::vector<std::uint64_t> known;
        bool isComplete = true; ///< If false, `known` is only a sample.

        /// Adds a combination of the members to `known`.
        void addKnown(Walk::Positions positions);
        /// Sets the members' entries in `positions` to the known combination at `index`.
        void unpackKnown(std::size_t index, Positions& positions) const;
    };

    void formClusters();
    void listOrSample(Cluster& cluster) const;

    const JobFile& file_;
    Variables sizes_;
    Walk wholeWalk_; ///< Over all parameters and constraints, for allows().
    std::vector<Cluster> clusters_;
};

} // namespace kernelscope
