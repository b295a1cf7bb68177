// Records and captures a program that was written elsewhere.

#include "support/recording_fixture.hpp"

#include <QStandardPaths>

using namespace kernelscope;
using namespace kernelscope::test;

class ThirdPartyTest : public RecordingFixture {
    Q_OBJECT

private slots:
    void initTestCase() {
        qunsetenv("OPENCL_LAYERS"); // The small devices' layer knows only the calls that KernelScope makes.
        if (QStandardPaths::findExecutable("ffmpeg").isEmpty()) {
            QVERIFY2(qEnvironmentVariableIsEmpty("KERNELSCOPE_TEST_SERVERS"), "ffmpeg is not installed");
            QSKIP("ffmpeg is not installed");
        }
    }

    void ffmpegIsRecordedAndReplayed() {
        const QString command = " -- ffmpeg -v error -init_hw_device opencl=d:0.0 -filter_hw_device d -f "
                                "lavfi -i testsrc2=s=160x120:d=0.2 -vf "
                                "format=yuv420p,hwupload,avgblur_opencl=3,hwdownload,format=yuv420p -f md5 -";
        QProcess plain;
        plain.startCommand(command.mid(4));
        QVERIFY(plain.waitForFinished(patienceMs));
        QVERIFY2(plain.exitCode() == 0, plain.readAllStandardError());
        QCOMPARE(run("record -o a.ksr" + command).output, plain.readAllStandardOutput().toStdString());
        // Five frames have three planes each.
        QVERIFY(report()["complete"].toBool() && launchesOf("avgblur_horiz") == 15 &&
                launchesOf("avgblur_vert") == 15);
        VERIFY_CONTAINS(run("capture avgblur_vert:4 --into job" + command).errors,
                        "with the program's own outputs");
    }
};

KERNELSCOPE_SUITE(ThirdPartyTest)
#include "third_party_test.moc"
