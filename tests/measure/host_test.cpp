#include "backends/host_backend.hpp"
#include "cases/catalogue.hpp"
#include "measure/runner.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class HostTest : public QObject {
    Q_OBJECT

    Runner runner_{std::make_unique<HostBackend>()};

private slots:
    void everyCaseAndType() {
        for (const BuiltInCase* builtInCase : allCases()) {
            for (const ElementType type : builtInElementTypes) {
                Job job =
                    quickJob(builtInCase->name(), "auto", type, 200'003, {}, randomValues(type, 200'003, 2));
                for (const std::uint64_t size : {0U, 1U, 4095U, 4096U, 4097U, 200'003U}) {
                    job.builtIn().problem.size = size;
                    VERIFY_STATUS(runner_.run(job), Status::Passed);
                }
            }
        }
    }

    void extremeParameters() {
        VERIFY_STATUS(runner_.run(quickJob("compact", "auto", ElementType::U8, 9000, {{"limit", "256"}})),
                      Status::Passed);
        VERIFY_STATUS(runner_.run(quickJob("compact", "auto", ElementType::U8, 9000, {{"limit", "0"}})),
                      Status::Passed);
        VERIFY_STATUS(
            runner_.run(quickJob("histogram", "auto", ElementType::I32, 200'000, {{"bins", "100000"}})),
            Status::Passed);
    }

    void rowsSayHowTheyWereMeasured() {
        const Result row = runner_.run(quickJob("reduce", "auto", ElementType::F32, 1000));
        QVERIFY(row.device == "host" && row.variant == "onetbb" && row.clock == Clock::Host &&
                !row.uploadUs && !row.groupX);
    }
};

KERNELSCOPE_SUITE(HostTest)
#include "host_test.moc"
