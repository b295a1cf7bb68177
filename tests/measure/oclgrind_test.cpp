// Every variant under Oclgrind's checks for races, bounds and uninitialised values. Oclgrind reports to a log
// and carries on, so the log is what is tested.

#include "cases/catalogue.hpp"
#include "measure/runner.hpp"
#include "opencl/opencl_compute_device.hpp"
#include "support/sample.hpp"
#include "support/support.hpp"

#include <malloc.h>

using namespace kernelscope;
using namespace kernelscope::test;

class OclgrindTest : public QObject {
    Q_OBJECT

    Folder folder_;

    // A context for each job, which starts the log afresh.
    static Result run(const Job& job) { return Runner(openclBackend(Device::select("Oclgrind"))).run(job); }

    [[nodiscard]] std::string reports() const { return folder_.read("log").substr(0, 3000); }

private slots:
    void initTestCase() {
        SKIP_WITHOUT_SIMULATOR();
        // Oclgrind never sets up its record of what is initialised in a sub-buffer, and reads whatever the
        // heap held. This makes new memory zero, which means initialised, as fillWithGarbage() has truly left
        // it.
        mallopt(M_PERTURB, 0xFF);
        qputenv("OCLGRIND_MAX_ERRORS", "100000000"); // it falls silent at the limit
        qputenv("OCL_ICD_VENDORS", OCLGRIND_ICD);
        qputenv("OCLGRIND_LOG", folder_.path("log").c_str());
        // The optimiser hoists loads out of their conditions, and the checks would report those.
        qputenv("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable");
        qputenv("OCLGRIND_DATA_RACES", "1");
        qputenv("OCLGRIND_UNINITIALIZED", "1");
    }

    void everyVariantIsClean_data() {
        QTest::addColumn<QString>("caseName");
        QTest::addColumn<QString>("variant");
        for (const BuiltInCase* builtInCase : allCases()) {
            // These two run the same kernel files as square.
            if (!isThorough() && (builtInCase == &copyCase() || builtInCase == &halveCase())) {
                continue;
            }
            for (const Variant& variant : builtInCase->facts().variants) {
                QTest::addRow("%s/%s", builtInCase->name().c_str(), variant.name.c_str())
                    << QString::fromStdString(builtInCase->name()) << QString::fromStdString(variant.name);
            }
        }
    }

    // Fewer groups than tiles, so that local memory is used again, and a last tile that is not whole.
    void everyVariantIsClean() {
        QFETCH(const QString, caseName);
        QFETCH(const QString, variant);
        const std::size_t place = placeInCatalogue(caseName.toStdString(), variant.toStdString());
        for (const ElementType type : shareOf(std::array{ElementType::I32, ElementType::F64}, 2, place)) {
            // About half of the values lie outside the histogram's range.
            const Parameters given{{"bins", "10"}, {"range", type == ElementType::I32 ? "0:2e9" : "0:50"}};
            Job job = quickJob(caseName.toStdString(), variant.toStdString(), type, 1100, given,
                               randomValues(type, 1100, 1));
            job.builtIn().dispatch = {.grid = Extent{32}, .group = Extent{16}, .wave = 4};
            if (const DefaultShape shape = findCase(job.builtIn().problem.caseName)
                                               .findVariant(job.builtIn().variant)
                                               ->defaultShapes.at(DeviceFamily::Generic);
                shape.items > 32) {
                job.builtIn().dispatch.items = type == ElementType::I32 ? 1024 : 48;
            }
            const Result row = run(job);
            QVERIFY2(reports().empty(), reports().c_str());
            VERIFY_STATUS(row, Status::Passed);
        }
    }

    void theChecksAreAwake_data() {
        QTest::addColumn<QString>("body");
        QTest::newRow("data race") << "shared[get_local_id(0)] = 1; out[0] = shared[0] + get_local_id(0);";
        QTest::newRow("Invalid read") << "out[get_local_id(0)] = in[n + 5];";
        QTest::newRow("Uninitialized")
            << "shared[n + get_local_id(0)] = 1; out[get_local_id(0)] = shared[get_local_id(0)];";
    }

    void theChecksAreAwake() {
        QFETCH(const QString, body);
        Job job = quickJob("copy", "coalesced", ElementType::I32, 4);
        job.builtIn().dispatch.group = Extent{4};
        job.builtIn().source =
            sourceOf("faulty.cl",
                     "kernel void transform(global T* in, global T* out, ulong n) { local int shared[8];" +
                         body.toStdString() + "}");
        if (body.contains("in[")) {
            job.purpose = Purpose::Check; // Otherwise an edited kernel's input has guards, which ours lack.
        }
        run(job);
        VERIFY_CONTAINS(reports(), QTest::currentDataTag());
    }
};

KERNELSCOPE_SUITE(OclgrindTest)
#include "oclgrind_test.moc"
