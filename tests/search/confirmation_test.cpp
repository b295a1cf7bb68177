// The last stage of a search, on made-up times.

#include "search/confirmation.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

/// Returns the role of each candidate, given its time in each round. The last `untriedCount` are untried.
std::vector<TuningRole> rolesAfterRounds(const std::vector<std::vector<double>>& timesUs,
                                         std::size_t untriedCount = 0) {
    std::vector<std::size_t> candidates;
    for (std::size_t candidate = 0; candidate < timesUs.size(); ++candidate) {
        candidates.push_back(candidate);
    }
    const std::span<const std::size_t> all = candidates;
    Confirmation confirmation(all.first(all.size() - untriedCount), all.last(untriedCount));
    std::vector<std::size_t> roundsDone(timesUs.size());
    while (const auto candidate = confirmation.next()) {
        Result row{.status = Status::Passed};
        row.setTiming({std::vector(6, timesUs[*candidate].at(roundsDone[*candidate]))}, 1);
        ++roundsDone[*candidate];
        confirmation.record(row);
    }
    std::vector<TuningRole> roles(timesUs.size());
    for (const auto& [candidate, row] : confirmation.verdict()) {
        roles[candidate] = row.tuning.value_or(TuningRole::Candidate);
    }
    return roles;
}

} // namespace

class ConfirmationTest : public QObject {
    Q_OBJECT

private slots:
    void aMachineThatSlowsDownHidesNoDifference() {
        const std::vector roles = rolesAfterRounds({{105, 126, 147, 168, 189}, {100, 120, 140, 160, 180}});
        QVERIFY(roles == std::vector({TuningRole::Finalist, TuningRole::Winner}));
    }

    void aFinalistIsTiedUnlessItIsClearlySlower() {
        const std::vector roles = rolesAfterRounds(
            {{100, 100, 100, 100, 100}, {100.8, 100.8, 100.8, 100.8, 100.8}, {99, 106, 103, 98, 107}});
        QVERIFY(roles == std::vector({TuningRole::Winner, TuningRole::Tied, TuningRole::Tied}));
    }

    void anUntriedCandidateLeavesIfItIsFarBehindAndMayWinOtherwise() {
        const std::vector roles =
            rolesAfterRounds({{100, 100, 100, 100, 100}, {111}, {90, 90, 90, 90, 90}}, 2);
        QVERIFY(roles == std::vector({TuningRole::Finalist, TuningRole::Finalist, TuningRole::Winner}));
    }

    void nothingTiesWithAWinnerThatRanOneRound() {
        const std::vector roles = rolesAfterRounds({{100, 300, 300, 300, 300}, {120}}, 1);
        QVERIFY(roles == std::vector({TuningRole::Finalist, TuningRole::Winner}));
    }
};

KERNELSCOPE_SUITE(ConfirmationTest)
#include "confirmation_test.moc"
