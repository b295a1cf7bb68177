#include "inspect/lines/access_findings.hpp"

#include "inspect/lines/line_weights.hpp"
#include "inspect/lines/line_words.hpp"

#include <cmath>
#include <set>

namespace kernelscope {
namespace {

/// Lanes at random addresses need about three and a half passes, and no layout helps that.
constexpr double passesOfRandomLanes = 4.5;

/// Whether an access of about the same volume goes the other way and is coalesced.
bool hasCoalescedCounterpart(const LineCosts& costs, const AccessCost& access) {
    return std::ranges::any_of(costs.lines, [&](const LineCost& line) {
        return std::ranges::any_of(line.accesses, [&](const AccessCost& other) {
            return other.space == MemorySpace::Global && other.operation != access.operation &&
                   other.transactions < 1.5 * other.ideal && other.ideal < 2 * access.ideal &&
                   access.ideal < 2 * other.ideal;
        });
    });
}

std::string cureForUncoalesced(const LineCosts& costs, const AccessCost& access) {
    constexpr std::uint64_t largestRecord = 64;
    const bool isKnown = !access.example.lanes.empty();
    const auto stride = access.example.stride();
    const auto distance = static_cast<std::uint64_t>(std::abs(stride.value_or(0)));
    if (access.operation == MemoryOperation::Atomic) {
        return "gather the updates in local memory, and merge them once for each group";
    }
    if (isKnown && !stride) {
        return "order the work so that neighbouring work-items need neighbouring elements";
    }
    if (isKnown && distance <= access.example.width) {
        return "its lanes come in short runs, so make the group wider along the rows";
    }
    if (isKnown && distance <= largestRecord) {
        return "let neighbouring work-items take neighbouring elements, with an array for each field if "
               "these are records";
    }
    if (hasCoalescedCounterpart(costs, access)) {
        return "let neighbouring work-items take neighbouring elements. If that would only move the problem, "
               "as in a transpose, copy a tile into local memory row by row, and after a barrier read its "
               "columns";
    }
    return "let neighbouring work-items take neighbouring elements, which in a matrix means swapping the "
           "roles of x and y";
}

std::optional<LineFinding> uncoalescedIn(const LineCosts& costs, const AccessCost& access) {
    constexpr double nearlyTwo = 1.95; // The groups at a grid's edge often waste less.
    if (hasGapsOfIdleLanes(access) || access.transactions < nearlyTwo * access.ideal ||
        access.transactions - access.ideal < nearlyTwo * access.requests) {
        return std::nullopt;
    }
    const auto distance = static_cast<std::uint64_t>(std::abs(access.example.stride().value_or(0)));
    const bool varies = access.transactions < 0.9 * access.requests * real(access.example.transactions());
    return LineFinding{.place = SourceLine(),
                       .kind = Flaw::Uncoalesced,
                       .cost = fmt::format("uncoalesced, in {} sectors a request where {} would do{}",
                                           perRequest(access.transactions, access),
                                           perRequest(access.ideal, access),
                                           distance > access.example.width
                                               ? fmt::format(", as its lanes lie {}{} bytes apart",
                                                             varies ? "up to " : "", withThousands(distance))
                                               : ""),
                       .cure = cureForUncoalesced(costs, access),
                       .weight = wastedCycles(access)};
}

/// Whether only a lane or two collide, as at the ends of a padded tile's rows.
bool isStrayConflict(const MemoryRequest& request) {
    std::set<std::uint64_t> banks;
    const std::vector<std::uint64_t> words = request.pieces(bankBytes);
    for (const std::uint64_t word : words) {
        banks.insert(word % bankCount);
    }
    return request.transactions() == request.idealTransactions() + 1 &&
           8 * banks.size() >= 7 * std::min(words.size(), bankCount);
}

std::optional<LineFinding> bankConflictIn(const AccessCost& access) {
    const MemoryRequest& example = access.example;
    const bool isKnown = !example.lanes.empty();
    const double ways = access.transactions / access.ideal;
    const bool mayBeRandom = isKnown ? !example.stride() : access.operation == MemoryOperation::Atomic;
    if (ways < 1.5 || (mayBeRandom && ways < passesOfRandomLanes) || (isKnown && isStrayConflict(example))) {
        return std::nullopt;
    }
    LineFinding finding{.place = SourceLine(), .kind = Flaw::BankConflict, .weight = wastedCycles(access)};
    const double worst = isKnown ? real(example.transactions()) / real(example.idealTransactions()) : ways;
    const bool isSteady = isKnown ? ways > 0.9 * worst : std::abs(ways - std::round(ways)) < 0.02;
    finding.cost = isSteady  ? fmt::format("with {}-way bank conflict", numberWithArticle(ways))
                   : isKnown ? fmt::format("with bank conflicts that are up to {:.0f}-way", worst)
                             : fmt::format("with bank conflicts, in {} passes a request",
                                           perRequest(access.transactions, access));
    if (!isSteady) {
        finding.cure =
            "let neighbouring work-items take neighbouring elements, or leave a gap after every 32";
    } else if (isKnown && example.stride() &&
               std::cmp_less_equal(std::abs(example.stride().value_or(0)), example.width)) {
        finding.cure = "a wave spans several rows, so make the group as wide as a wave";
    } else if (isKnown && std::cmp_less(std::abs(example.stride().value_or(0)), sectorBytes)) {
        finding.cure = "let neighbouring work-items take neighbouring elements, with an array for each field "
                       "if these are records";
    } else if (!isKnown && ways < passesOfRandomLanes) {
        finding.cure = "pad each row by one element, or make the group as wide as a wave";
    } else {
        finding.cure = "pad each row by one element";
    }
    return finding;
}

std::optional<LineFinding> contentionIn(const AccessCost& access) {
    constexpr double fewestLanes = 4;
    const bool isGlobal = access.space == MemorySpace::Global;
    // In local memory, the hardware counts a pass for each lane that waits.
    const bool countsPasses = access.meetings == 0 && !isGlobal;
    const double meeting = (countsPasses ? access.transactions : access.meetings) / access.requests;
    if (access.operation != MemoryOperation::Atomic ||
        (meeting < (countsPasses ? passesOfRandomLanes : fewestLanes) && !isCrowded(access))) {
        return std::nullopt;
    }
    return LineFinding{
        .place = SourceLine(),
        .kind = Flaw::AtomicContention,
        .cost =
            meeting < fewestLanes
                ? std::string("with atomics that all groups aim at the same few addresses, where they queue")
                : fmt::format("with atomics in which {:.0f} lanes of a wave meet at one {} and take turns",
                              meeting, countsPasses ? "address or bank" : "address"),
        .cure = isGlobal
                    ? "gather the updates in local memory, and merge them once for each group"
                    : "keep several copies of the array, or let each work-item add up in a register first",
        .weight = queuedCycles(access) + wastedCycles(access)};
}

} // namespace

std::vector<LineFinding> accessFindingsOf(const LineCosts& costs, const LineCost& line) {
    struct Joined {
        LineFinding heaviest;
        double weight = 0;
        std::set<MemoryOperation> operations;
    };
    std::map<std::tuple<Flaw, MemorySpace, std::string>, Joined> joined;
    for (const AccessCost& access : line.accesses) {
        auto found = contentionIn(access);
        found = found                                 ? found
                : access.space == MemorySpace::Global ? uncoalescedIn(costs, access)
                                                      : bankConflictIn(access);
        if (found) {
            Joined& sum = joined[{found->kind, access.space, access.array}];
            sum.heaviest = found->weight > sum.heaviest.weight ? *found : sum.heaviest;
            sum.weight += found->weight;
            sum.operations.insert(access.operation);
        }
    }
    std::vector<LineFinding> findings;
    for (const auto& [key, sum] : joined) {
        const auto& [kind, space, array] = key;
        std::vector<std::string> verbs;
        std::ranges::transform(sum.operations, std::back_inserter(verbs), verbOf);
        findings.push_back({line.place, kind,
                            fmt::format("{} {} {}", fmt::join(verbs, " and "), arrayInWords(space, array),
                                        sum.heaviest.cost),
                            sum.heaviest.cure, sum.weight, array});
    }
    return findings;
}

} // namespace kernelscope
