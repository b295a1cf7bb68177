// The rules for uncoalesced accesses, bank conflicts and contended atomics. A request is one wave's access to
// memory. It takes transactions, which are sectors in global memory and passes over the banks in local
// memory. An access's `ideal` is the fewest transactions that could have carried the same bytes.
// An access's counts are sums over all its requests. Its `example` is the most wasteful request, and has no
// lanes if the counts come from the hardware. The example's `width` is the bytes that each lane accesses,
// and its stride() is the step in bytes that at least half of the lanes share, if there is one.

#include "inspect/lines/access_findings.hpp"

#include "inspect/lines/line_weights.hpp"
#include "inspect/lines/line_words.hpp"

#include <cmath>
#include <set>

namespace kernelscope {
namespace {

/// Lanes at random addresses need about three and a half passes, and no layout helps that. This limit lies
/// safely above that figure.
constexpr double passesOfRandomLanes = 4.5;

/// Whether the job has a coalesced global access of another kind, such as a store for this load, that moves
/// about as much data. Swapping the work-items' roles might then only move the problem to that access.
bool hasCoalescedCounterpart(const LineCosts& costs, const AccessCost& access) {
    return std::ranges::any_of(costs.lines, [&](const LineCost& line) {
        return std::ranges::any_of(line.accesses, [&](const AccessCost& other) {
            // Coalesced is under 1.5 times the ideal here, and about as much is within a factor of two.
            return other.space == MemorySpace::Global && other.operation != access.operation &&
                   other.transactions < 1.5 * other.ideal && other.ideal < 2 * access.ideal &&
                   access.ideal < 2 * other.ideal;
        });
    });
}

/// Chooses the advice by the distance between the addresses of neighbouring lanes: irregular, one element,
/// the size of a small struct, or as large as a matrix's row.
std::string cureForUncoalesced(const LineCosts& costs, const AccessCost& access) {
    // A stride of up to this many bytes suggests an array of structs.
    constexpr std::uint64_t largestRecord = 64;
    const bool hasExample = !access.example.lanes.empty();
    const auto stride = access.example.stride();
    const auto distance = static_cast<std::uint64_t>(std::abs(stride.value_or(0)));
    if (access.operation == MemoryOperation::Atomic) {
        return "gather the updates in local memory, and merge them once for each group";
    }
    if (hasExample && !stride) {
        return "order the work so that neighbouring work-items need neighbouring elements";
    }
    if (hasExample && distance <= access.example.width) {
        return "its lanes come in short runs, so make the group wider along the rows";
    }
    if (hasExample && distance <= largestRecord) {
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

/// Finds a global access whose lanes lie so far apart that it moves many more sectors than its bytes need.
std::optional<LineFinding> uncoalescedIn(const LineCosts& costs, const AccessCost& access) {
    // An access is uncoalesced if it takes twice the ideal, and wastes two sectors a request. The limits are
    // a little lower, since the groups at a grid's edge often waste less.
    constexpr double nearlyTwo = 1.95;
    const bool isNearIdeal = access.transactions < nearlyTwo * access.ideal;
    const bool wastesFewSectors = access.transactions - access.ideal < nearlyTwo * access.requests;
    // Gaps that idle lanes leave are reported as divergence instead.
    if (hasGapsOfIdleLanes(access) || isNearIdeal || wastesFewSectors) {
        return std::nullopt;
    }
    const auto distance = static_cast<std::uint64_t>(std::abs(access.example.stride().value_or(0)));
    // The example is the most wasteful request. If the mean request takes under 90% of its sectors, the
    // example's stride is given as an upper limit.
    const bool isExampleWorseThanAverage =
        access.transactions < 0.9 * access.requests * real(access.example.transactions());
    std::string cost = fmt::format("uncoalesced, in {} sectors a request where {} would do",
                                   perRequest(access.transactions, access), perRequest(access.ideal, access));
    if (distance > access.example.width) {
        cost += ", as its lanes lie ";
        if (isExampleWorseThanAverage) {
            cost += "up to ";
        }
        cost += withThousands(distance) + " bytes apart";
    }
    return LineFinding{.place = SourceLine(),
                       .kind = Flaw::Uncoalesced,
                       .cost = cost,
                       .cure = cureForUncoalesced(costs, access),
                       .weight = wastedCycles(access)};
}

/// Whether only a lane or two collide, as at the ends of a padded tile's rows.
bool isStrayConflict(const MemoryRequest& request) {
    std::set<std::uint64_t> banks;
    // The index of each distinct 4-byte word that the lanes touch.
    const std::vector<std::uint64_t> words = request.pieces(bankBytes);
    for (const std::uint64_t word : words) {
        banks.insert(word % bankCount);
    }
    const bool needsOneExtraPass = request.transactions() == request.idealTransactions() + 1;
    // "Most" is at least seven eighths of the banks that the request could use.
    const bool usesMostBanks = 8 * banks.size() >= 7 * std::min(words.size(), bankCount);
    return needsOneExtraPass && usesMostBanks;
}

/// Whether the example request has no regular stride. The hardware gives no example, and then only atomics
/// are taken to have random addresses.
bool mayHaveRandomAddresses(const AccessCost& access) {
    if (access.example.lanes.empty()) {
        return access.operation == MemoryOperation::Atomic;
    }
    return !access.example.stride();
}

/// The cure for a bank conflict that is about `ways`-way in every request.
std::string cureForSteadyConflict(const MemoryRequest& example, double ways) {
    // The hardware gives no example, so only the number of ways can hint at the cause.
    if (example.lanes.empty()) {
        if (ways < passesOfRandomLanes) {
            return "pad each row by one element, or make the group as wide as a wave";
        }
        return "pad each row by one element";
    }
    const auto stride = example.stride();
    const auto distance = static_cast<std::uint64_t>(std::abs(stride.value_or(0)));
    if (stride && distance <= example.width) {
        return "a wave spans several rows, so make the group as wide as a wave";
    }
    if (distance < sectorBytes) {
        return "let neighbouring work-items take neighbouring elements, with an array for each field if "
               "these are records";
    }
    return "pad each row by one element";
}

/// Finds a local access in which several lanes need different words of one bank. A conflict is N-way if it
/// takes N times the passes that it would need without one.
std::optional<LineFinding> bankConflictIn(const AccessCost& access) {
    const MemoryRequest& example = access.example;
    const bool hasExample = !example.lanes.empty();
    // The passes that are taken for each one that is needed. Below 1.5, that rounds to no conflict.
    const double ways = access.transactions / access.ideal;
    const bool isUnavoidable = mayHaveRandomAddresses(access) && ways < passesOfRandomLanes;
    if (ways < 1.5 || isUnavoidable || (hasExample && isStrayConflict(example))) {
        return std::nullopt;
    }
    // A conflict is steady if all requests are about as bad as the worst. Without an example of the worst, a
    // whole number of ways suggests that.
    double worst = ways;
    bool isSteady = std::abs(ways - std::round(ways)) < 0.02;
    if (hasExample) {
        worst = real(example.transactions()) / real(example.idealTransactions());
        isSteady = ways > 0.9 * worst;
    }

    LineFinding finding{.place = SourceLine(), .kind = Flaw::BankConflict, .weight = wastedCycles(access)};
    if (isSteady) {
        finding.cost = fmt::format("with {}-way bank conflict", numberWithArticle(ways));
        finding.cure = cureForSteadyConflict(example, ways);
        return finding;
    }
    if (hasExample) {
        finding.cost = fmt::format("with bank conflicts that are up to {:.0f}-way", worst);
    } else {
        finding.cost = fmt::format("with bank conflicts, in {} passes a request",
                                   perRequest(access.transactions, access));
    }
    finding.cure = "let neighbouring work-items take neighbouring elements, or leave a gap after every 32";
    return finding;
}

/// Finds atomics that queue, because the lanes of a wave or else all groups aim at the same addresses.
std::optional<LineFinding> contentionIn(const AccessCost& access) {
    constexpr double fewestLanes = 4;
    if (access.operation != MemoryOperation::Atomic) {
        return std::nullopt;
    }
    const bool isGlobal = access.space == MemorySpace::Global;
    // The most lanes of a request that meet at one address, as a mean over the requests.
    double meetingLanes = access.collidingLaneSum / access.requests;
    double threshold = fewestLanes;
    const char* meetingPlace = "address";
    // The hardware does not count the lanes that meet at an address. But in local memory each lane that waits
    // adds a pass, so the passes of a request stand in for that count.
    if (access.collidingLaneSum == 0 && !isGlobal) {
        meetingLanes = access.transactions / access.requests;
        threshold = passesOfRandomLanes;
        meetingPlace = "address or bank";
    }
    // Crowded means that the atomics of all groups go to a few addresses, at which some lanes also meet.
    if (meetingLanes < threshold && !isCrowded(access)) {
        return std::nullopt;
    }

    LineFinding finding{.place = SourceLine(),
                        .kind = Flaw::AtomicContention,
                        .weight = queuedCycles(access) + wastedCycles(access)};
    if (meetingLanes < fewestLanes) {
        finding.cost = "with atomics that all groups aim at the same few addresses, where they queue";
    } else {
        finding.cost =
            fmt::format("with atomics in which {:.0f} lanes of a wave meet at one {} and take turns",
                        meetingLanes, meetingPlace);
    }
    if (isGlobal) {
        finding.cure = "gather the updates in local memory, and merge them once for each group";
    } else {
        finding.cure = "keep several copies of the array, or let each work-item add up in a register first";
    }
    return finding;
}

/// The finding has no place yet, and its `cost` lacks the verb and the array.
std::optional<LineFinding> flawOfAccess(const LineCosts& costs, const AccessCost& access) {
    if (auto contention = contentionIn(access)) {
        return contention;
    }
    if (access.space == MemorySpace::Global) {
        return uncoalescedIn(costs, access);
    }
    return bankConflictIn(access);
}

} // namespace

std::vector<LineFinding> accessFindingsOf(const LineCosts& costs, const LineCost& line) {
    // The accesses of the line that have the same flaw in the same array make one finding.
    struct Joined {
        LineFinding heaviest;
        double weight = 0;
        std::set<MemoryOperation> operations;
    };
    std::map<std::tuple<Flaw, MemorySpace, std::string>, Joined> joined;
    for (const AccessCost& access : line.accesses) {
        if (const auto found = flawOfAccess(costs, access)) {
            Joined& sum = joined[{found->kind, access.space, access.array}];
            if (found->weight > sum.heaviest.weight) {
                sum.heaviest = *found;
            }
            sum.weight += found->weight;
            sum.operations.insert(access.operation);
        }
    }
    std::vector<LineFinding> findings;
    for (const auto& [key, sum] : joined) {
        const auto& [kind, space, array] = key;
        std::vector<std::string> verbs;
        for (const MemoryOperation operation : sum.operations) {
            verbs.push_back(verbOf(operation));
        }
        findings.push_back({line.place, kind,
                            fmt::format("{} {} {}", fmt::join(verbs, " and "), arrayInWords(space, array),
                                        sum.heaviest.cost),
                            sum.heaviest.cure, sum.weight, array});
    }
    return findings;
}

} // namespace kernelscope
