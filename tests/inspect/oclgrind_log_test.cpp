#include "inspect/oclgrind_log.hpp"
#include "support/support.hpp"

using namespace kernelscope;

class OclgrindLogTest : public QObject {
    Q_OBJECT

private slots:
    void anIndexOutsideItsArrayIsOneFaultWhateverItsSign() {
        std::vector<Fault> faults;
        for (const int index : {-1, 64}) {
            addFaults(
                fmt::format("\nIndex ({}) exceeds static array size (64)\n\tAt line 5 (column 8) of k.cl:\n",
                            index),
                faults);
        }
        QCOMPARE(faults.size(), 1U);
        QCOMPARE(faults.at(0).kind, "an index lies outside its array");
    }

    void aStructCopyCountsAlikeWithTypedAndOpaquePointers() {
        for (const char* type : {"i8", ""}) {
            const std::string output = fmt::format("Instructions executed for kernel 'k':\n"
                                                   "  7 - call llvm.memcpy.p0{0}.p1{0}.i64()\n"
                                                   "  5 - call llvm.memcpy.p1{0}.p3{0}.i64()\n",
                                                   type);
            QVERIFY(countOperations(output) == (OperationCounts{7, 5, 0, 5, 0, 0, 0}));
        }
    }
};

KERNELSCOPE_SUITE(OclgrindLogTest)
#include "oclgrind_log_test.moc"
