// What one request costs, and how it is drawn.

#include "inspect/lines/request_diagram.hpp"
#include "support/support.hpp"

#include <set>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

MemoryRequest strided(MemorySpace space, std::uint64_t stride, std::uint64_t width = 4,
                      std::uint64_t first = 0) {
    MemoryRequest request{space, width};
    for (std::uint64_t lane = 0; lane < 32; ++lane) {
        request.lanes.push_back({lane, first + (lane * stride)});
    }
    return request;
}

std::pair<std::uint64_t, std::uint64_t> costOf(const MemoryRequest& request) {
    return {request.transactions(), request.idealTransactions()};
}

} // namespace

class RequestTest : public QObject {
    Q_OBJECT

private slots:
    void theTextbookCasesCostWhatTheyShould() {
        using Cost = std::pair<std::uint64_t, std::uint64_t>;
        QCOMPARE(costOf(strided(MemorySpace::Global, 4)), Cost(4, 4));
        QCOMPARE(costOf(strided(MemorySpace::Global, 4, 4, 4)), Cost(5, 4));
        QCOMPARE(costOf(strided(MemorySpace::Global, 4096)), Cost(32, 4));
        QCOMPARE(costOf(strided(MemorySpace::Global, 0)), Cost(1, 1));
        QCOMPARE(costOf(strided(MemorySpace::Local, 0)), Cost(1, 1));
        QCOMPARE(costOf(strided(MemorySpace::Local, 1, 1)), Cost(1, 1));
        QCOMPARE(costOf(strided(MemorySpace::Local, 128)), Cost(32, 1));
        QCOMPARE(costOf(strided(MemorySpace::Local, 132)), Cost(1, 1));
        QCOMPARE(costOf(strided(MemorySpace::Local, 16, 16)), Cost(4, 4));
    }

    void anyRequestAgreesWithCountingItsBytes() {
        std::mt19937_64 random(1);
        for (int round = 0; round < 200; ++round) {
            MemoryRequest request = strided(MemorySpace::Global, 0, 1 + (random() % 40));
            std::set<std::uint64_t> bytes;
            std::set<std::uint64_t> sectors;
            for (MemoryRequest::Lane& lane : request.lanes) {
                lane.address = random() % 2000;
                for (std::uint64_t byte = lane.address; byte < lane.address + request.width; ++byte) {
                    bytes.insert(byte);
                    sectors.insert(byte / 32);
                }
            }
            QCOMPARE(request.distinctBytes(), bytes.size());
            QCOMPARE(request.transactions(), sectors.size());
            QCOMPARE(diagramOf({.example = request}, 32).columns.size(), sectors.size());
        }
    }

    void theDiagramMarksTheWaste() {
        const auto wastedIn = [](const AccessCost& access) {
            std::ptrdiff_t count = 0;
            for (const RequestDiagram::Column& column : diagramOf(access, 32).columns) {
                count += std::ranges::count(column.cells, RequestDiagram::Cell::Wasted);
            }
            return count;
        };
        QCOMPARE(wastedIn({.example = strided(MemorySpace::Global, 4)}), 0);
        QCOMPARE(wastedIn({.example = strided(MemorySpace::Global, 64)}), 32 * 7);
        QCOMPARE(wastedIn({.space = MemorySpace::Local, .example = strided(MemorySpace::Local, 8)}), 16);
        QCOMPARE(wastedIn({.operation = MemoryOperation::Atomic, .example = strided(MemorySpace::Global, 0)}),
                 31);
    }
};

KERNELSCOPE_SUITE(RequestTest)
#include "request_test.moc"
