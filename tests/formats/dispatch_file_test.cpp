#include "formats/dispatch_file.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

std::string errorOf(const char* grid, const char* group, int wave) {
    return thrownBy([&] {
        parseDispatchFile(fmt::format("grid_size ({})\ngroup_size ({})\nwave_size {}\n", grid, group, wave));
    });
}

} // namespace

class DispatchFileTest : public QObject {
    Q_OBJECT

private slots:
    void readsOneDimension() {
        const DispatchFile file = parseDispatchFile(
            "grid_size (8192, 0, 0)\ngroup_size (512, 0, 0)\nwave_size 64\ncomment  =a, b \n");
        QVERIFY(file.dispatch.groups() == Extent{16});
        QVERIFY(!file.dispatch.is3d());
        QCOMPARE(file.dispatch.wave, 64U);
        QCOMPARE(file.comment, "=a, b");
        QVERIFY(parseDispatchFile(formatDispatchFile(file)) == file);
    }

    void readsThreeDimensionsThatNoDeviceCouldLaunch() {
        const DispatchFile file = parseDispatchFile(
            "grid_size (8192, 2048, 256)\ngroup_size (512, 256, 128)\nwave_size 64\ncomment \n");
        QVERIFY(file.dispatch.groups() == (Extent{16, 8, 2}));
        QVERIFY(file.dispatch.is3d());
        QCOMPARE(file.comment, "");
    }

    // Each dispatch also breaks later rules.
    void checksTheRulesInOrder() {
        VERIFY_CONTAINS(errorOf("0, 2, 0", "0, 0, 0", 0), "GridX is 0");
        VERIFY_CONTAINS(errorOf("8, 2, 0", "0, 0, 0", 0), "GroupX is 0");
        VERIFY_CONTAINS(errorOf("8, 2, 0", "16, 0, 0", 0), "WaveSize is 0");
        VERIFY_CONTAINS(errorOf("8, 2, 0", "16, 0, 0", 32), "WaveSize (32) is above GroupX");
        VERIFY_CONTAINS(errorOf("8, 2, 2", "16, 0, 0", 16), "GridY (2) is above 1 while GroupY is 0");
        VERIFY_CONTAINS(errorOf("8, 2, 2", "16, 1, 0", 16), "GridZ (2) is above 1 while GroupZ is 0");
        VERIFY_CONTAINS(errorOf("8, 2, 2", "16, 4, 4", 16), "GroupX (16) is above GridX");
        VERIFY_CONTAINS(errorOf("16, 0, 2", "16, 4, 4", 16), "GroupY (4) is above GridY");
        VERIFY_CONTAINS(errorOf("16, 4, 2", "16, 4, 4", 16), "GroupZ (4) is above GridZ");
    }

    void wrongWordsShowAnExampleAndTheFile() {
        const std::string error = thrownBy(
            [] { parseDispatchFile("global_size (64, 0, 0)\nlocal_size (8, 0, 0)\nwarp_size 8\n"); });
        VERIFY_CONTAINS(error, "group_size (512, 0, 0)");
        VERIFY_CONTAINS(error, "local_size (8, 0, 0)");
    }

    void badLinesAreNamed() {
        VERIFY_CONTAINS(errorOf("-1, 0, 0", "8, 0, 0", 8), "line 1");
        VERIFY_CONTAINS(errorOf("8, 0, 0", "8, 0, 0, 0", 8), "line 2");
        VERIFY_CONTAINS(errorOf("99999999999999999999, 0, 0", "8, 0, 0", 8), "too large");
        VERIFY_CONTAINS(thrownBy([] { parseDispatchFile("wave_size 8\nwave_size 16"); }), "lines 1 and 2");
    }

    void readsWhatPeopleSave() {
        const DispatchFile clean{{{64, 0, 0}, {8, 0, 0}, 8}, "größe"};
        const QString typed = QString(QChar::ByteOrderMark) +
                              "My launch\r\n\r\n WAVE_SIZE = 8\r\nComment "
                              "größe\r\nGroup_Size(8,0,0)\r\n\tgrid_size ( 64 ; 0 ; 0 )";
        QCOMPARE(parseDispatchDraft("\x1B[1mcomment bold\x1B[0m").comment, "bold");
        const Folder folder;
        QVERIFY(readDispatchFile(folder.write("utf8", typed.toStdString())) == clean);
        const std::string_view utf16(reinterpret_cast<const char*>(typed.utf16()),
                                     2 * static_cast<std::size_t>(typed.size()));
        QVERIFY(readDispatchFile(folder.write("é.txt", utf16)) == clean);
    }
};

KERNELSCOPE_SUITE(DispatchFileTest)
#include "dispatch_file_test.moc"
