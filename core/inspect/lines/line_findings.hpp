#pragma once

#include "model/line_costs.hpp"

namespace kernelscope {

enum class Flaw : std::uint8_t {
    Uncoalesced,
    BankConflict,
    Divergence,
    AtomicContention,
    IdleItems,
    Barriers,
    LoopOverhead,
    PartialWave
};

template <>
struct EnumNames<Flaw> {
    static constexpr std::array names{"uncoalesced", "bank_conflict", "divergence",    "atomic_contention",
                                      "idle_items",  "barriers",      "loop_overhead", "partial_wave"};
};

/// A flaw of one line. `cost` and `cure` are the two halves of the sentence that text() makes.
struct LineFinding {
    SourceLine place;
    Flaw kind = Flaw::Uncoalesced;
    std::string cost;  ///< "reads `tile` with a 32-way bank conflict"
    std::string cure;  ///< "pad each row by one element"
    double weight = 0; ///< The share of the job's modelled cycles that the cure could save.
    std::string array; ///< Empty unless it is about one array.

    /// A whole sentence. It names the file unless that is `mainFile`.
    [[nodiscard]] std::string text(std::string_view mainFile) const;
};

/// The flaws that are worth mending, the heaviest first.
std::vector<LineFinding> findingsOf(const LineCosts& costs);

/// "bank conflict", for a sentence.
std::string flawInWords(Flaw flaw);

/// Says in a sentence or two how an edit's costs differ from those of `before`, which is called
/// `nameOfBefore`.
std::string describeCostChange(const LineCosts& before, const LineCosts& after,
                               const std::string& nameOfBefore);

/// The one file that all lines are in. Empty if there are several.
std::string onlyFileOf(const LineCosts& costs);

} // namespace kernelscope
