// A full disk, a folder that cannot be written, a foreign locale, and input past the limits.

#include "formats/results_csv.hpp"
#include "support/cli_fixture.hpp"

#include <QDir>
#include <QRegularExpression>
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

using namespace kernelscope;
using namespace kernelscope::test;

class BadDaysTest : public CliFixture {
    Q_OBJECT

    static constexpr auto oneJob = "run --device host --case scan --size 1000 --samples 1 ";

    void fillDiskAt(rlim_t bytes) {
        inChild = [bytes] {
            std::signal(SIGXFSZ, SIG_IGN);
            const rlimit limit{bytes, bytes};
            setrlimit(RLIMIT_FSIZE, &limit);
        };
    }

    /// Without what differs from run to run.
    [[nodiscard]] QString steadyPartOf(const std::string& name) const {
        static const QRegularExpression measured(
            R"re(,"(\w+_us|\w+_per_s|percent_of_copy|unsteady|timestamp)":(\[[^\]]*\]|[^,}]*))re");
        return QString::fromStdString(folder.read(name)).remove(measured);
    }

private slots:
    void cleanup() { inChild = {}; }

    void anOldFileStaysWhole_data() {
        QTest::addColumn<QString>("name");
        for (const auto& [flag, name] : {std::pair("--csv", "r.csv"),
                                         {"--json", "r.json"},
                                         {"--dump", "r.npy"},
                                         {"--trace", "t.json"},
                                         {"--resume --csv", "resumed.csv"}}) {
            QTest::newRow(flag) << name;
        }
    }

    void anOldFileStaysWhole() {
        QFETCH(const QString, name);
        const QString outputs = QString::fromStdString(folder.path("out"));
        QDir().mkpath(outputs);
        const QString command = QString(oneJob) + QTest::currentDataTag() + " out/" + name;
        QCOMPARE(run(command).status, 0);
        const std::string old = folder.read("out/" + name.toStdString());
        const QStringList oldNames = QDir(outputs).entryList();

        fillDiskAt(100);
        const Outcome full = run(command);
        inChild = [] { prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); }; // or root would write there anyway
        QFile::setPermissions(outputs, QFile::ReadOwner | QFile::ExeOwner);
        const Outcome readOnly = run(command);
        QFile::setPermissions(outputs, QFile::ReadOwner | QFile::ExeOwner | QFile::WriteOwner);

        for (const Outcome& outcome : {full, readOnly}) {
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.errors, "cannot write out/" + name.toStdString());
        }
        QCOMPARE(folder.read("out/" + name.toStdString()), old);
        QCOMPARE(QDir(outputs).entryList(), oldNames);
    }

    void aDiskThatFillsUpLeavesWholeRows() {
        fillDiskAt(2000);
        const Outcome outcome = run("run --device host --case copy --size 1..50:1 --samples 1 --csv cut.csv");
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.errors, "File too large");
        QVERIFY(folder.read("cut.csv").ends_with("\r\n"));
        QVERIFY(readResultsCsv(folder.path("cut.csv")).size() > 2);
    }

    void aFullStandardOutputIsAnError() {
        inChild = [] { dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO); };
        QVERIFY(run("cases").status != 0);
        QCOMPARE(run("exercise square").status, 2);
    }

    void csvLeavesAloneWhatOnlyResemblesResults() {
        const std::string inventory = "device,type,size\nlaptop,x86,14\n";
        std::ignore = folder.write("inventory.csv", inventory);
        VERIFY_CONTAINS(run(QString(oneJob) + "--csv inventory.csv").errors, "not a results file");
        QCOMPARE(folder.read("inventory.csv"), inventory);
    }

    void noOutputReplacesAFileOfAnotherKind() {
        std::ignore = folder.write("mine.txt", "1 2 3");
        const QString tune = "tune --case copy --variant coalesced --size 9 --group 1 --items 1 ";
        for (const Outcome& outcome :
             {run(QString(oneJob) + "--dump mine.txt"), run(QString(oneJob) + "--trace mine.txt"),
              run(tune + "--save mine.txt"), run(tune + "--t4 mine.txt"),
              run("--report mine.txt", true, "kernelscope"),
              run("--screenshot mine.txt", true, "kernelscope")}) {
            QCOMPARE(outcome.status, 2);
            VERIFY_CONTAINS(outcome.errors, "mine.txt exists and is not");
        }
        QCOMPARE(folder.read("mine.txt"), "1 2 3");
        std::ignore = folder.write("mine.cl", "// a kernel\nconst uint wave_size = 32, share_percent = 1;");
        VERIFY_CONTAINS(run(tune + "--save mine.cl").errors, "is not a dispatch file");
        VERIFY_CONTAINS(run("grade mine.cl --csv mine.cl").errors, "is not a file of grades");
        for (int time = 0; time < 2; ++time) {
            QCOMPARE(run(tune + "--save own.dispatch --t4 own.json").status, 0);
            QCOMPARE(run("--report own.html --screenshot own.png", true, "kernelscope").status, 0);
        }
        QCOMPARE(run(QString(oneJob) + "--dump in.npy").status, 0);
        VERIFY_CONTAINS(run("run --case scan --input in.npy --dump ./in.npy").errors,
                        "would replace the input");
    }

    void noOutputReplacesAnInput() {
        QCOMPARE(run(QString(oneJob) + "--type i32 --dump x.npy --csv old.csv").status, 0);
        const std::string array = folder.read("x.npy");
        for (const char* name : {"y.npy", "raw.bin"}) {
            std::ignore = folder.write(name, array);
        }
        QVERIFY(QFile::link("y.npy", QString::fromStdString(folder.path("link.npy"))));
        QVERIFY(QDir().mkpath(QString::fromStdString(folder.path("sub"))));
        // An empty file passes for one of any kind.
        for (const char* name : {"first.cl", "own.h", "check.py"}) {
            std::ignore = folder.write(name, "");
        }
        std::ignore = folder.write("own.cl", "#include \"own.h\"\nkernel void k(global int* x) {}");
        std::ignore = folder.write("other.cl", "kernel void k(global int* x) {}");
        std::ignore = folder.write("own.toml", R"(schema = 2
            source = ['first.cl', 'own.cl']
            verify = 'check.py:check'
            buffers.x = { file = 'x.npy' }
            buffers.y = { expect = 'y.npy' }
            buffers.z = { file = 'old.csv:size' }
            launches = [{ kernel = 'k', grid = 1, arguments = ['x', 'y', 'z'] }])");
        std::ignore = folder.write("t1.json", R"({
            "ConfigurationSpace": {"TuningParameters": [{"Name": "G", "Type": "int", "Values": "[1]"}]},
            "KernelSpecification": {"Language": "OpenCL", "KernelName": "k", "KernelFile": "own.cl",
                "GlobalSize": {"X": "1"}, "LocalSize": {"X": "G"},
                "Arguments": [{"Name": "x", "Type": "int32", "MemoryType": "Vector", "Size": 1032,
                               "AccessType": "ReadWrite", "FillType": "BinaryRaw", "DataSource": "raw.bin"}]}})");
        for (const char* command :
             {"run own.toml --dump x.npy", "run own.toml --dump sub/../y.npy", "run own.toml --dump link.npy",
              "run own.toml --dump first.cl", "run own.toml --json own.h", "run own.toml --trace check.py",
              "run own.toml --csv old.csv", "run own.toml --dump own.toml", "run own.toml --dump own.cl",
              "run own.toml --source other.cl --dump other.cl", "tune own.toml --t4 own.h",
              "tune own.toml --header own.h", "run t1.json --dump raw.bin",
              "run --case scan --input old.csv --column size --csv old.csv --resume"}) {
            const Outcome outcome = run(command, false);
            VERIFY_CONTAINS(outcome.errors, "would replace the input");
            QCOMPARE(outcome.status, 2);
        }
        QCOMPARE(folder.read("y.npy"), array);
    }

    void aGermanLocaleChangesNoByte() {
        QCOMPARE(QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8",
                                                 QString::fromStdString(folder.path("de_DE.UTF-8"))}),
                 0);
        std::ignore = folder.write("größen.csv", "wert\n1.5\n1234.25\n-0.125\n");
        std::ignore =
            folder.write("k.cl", "kernel void k(float a, global float* y) { y[get_global_id(0)] = a * F; }");
        std::ignore = folder.write(
            "j.toml", "source = 'k.cl'\nkernel = 'k'\ngrid = 'n * 1.0'\ngroup = 1\nbytes = '4.0 * n'\n"
                      "parameters = {F = [1234.5]}\narguments = [{type = 'f32', value = '0.5 * 3'}, {type = "
                      "'f32', count = 'n', output = true}]");
        std::map<std::string, std::vector<QString>> written;
        for (const std::string locale : {"C.UTF-8", "de_DE.UTF-8"}) {
            qputenv("LOCPATH", locale == "C.UTF-8" ? "" : folder.path("").c_str());
            qputenv("LC_ALL", locale.c_str());
            QProcess numbers;
            numbers.start("locale", {"decimal_point"});
            QVERIFY(numbers.waitForFinished() && numbers.readAll() == (locale == "C.UTF-8" ? ".\n" : ",\n"));

            for (const auto& [program, work] :
                 {std::pair(
                      "kernelscope-cli",
                      "run --case histogram,compact --input größen.csv --range=-0.5:2000.25 --limit 1.75"),
                  {"kernelscope-cli", "run j.toml --size 12345 --dump ü.npy"},
                  {"kernelscope",
                   "--run --screenshot w.png --case compact --type f32 --size 12345 --limit 0.75"}}) {
                const Outcome outcome = run(
                    QString(work) + " --samples 6 --timeout 60.5 --csv é.csv --json é.json", true, program);
                QVERIFY2(outcome.status == 0, outcome.errors.c_str());
                static const QRegularExpression figures(
                    R"((?<=,)([\d.e+-]+|[\dTZ:-]{20}|percent_of_copy)(?=,))");
                written[locale].push_back(steadyPartOf("é.json"));
                written[locale].push_back(QString::fromStdString(folder.read("é.csv")).remove(figures));
            }
            written[locale].emplace_back(QByteArray::fromStdString(folder.read("ü.npy")).toHex());
        }
        qunsetenv("LOCPATH");
        qunsetenv("LC_ALL");
        QCOMPARE(written["de_DE.UTF-8"], written["C.UTF-8"]);
    }

    void sizesAroundThePowersOfTwoNeverWrap_data() {
        QTest::addColumn<QString>("cause");
        const auto add = [](const QString& options, const char* cause) {
            QTest::newRow(qPrintable(options)) << cause;
        };
        for (const char* size :
             {"2147483647", "2147483648", "4294967295", "4294967296", "4294967297", "2^40"}) {
            add(QString("--size ") + size, "limit for one buffer");
            add(QString("--size 9 --bins ") + size, "--bins");
            add(QString("--size 9 --group ") + size, "limit");
            add(QString("--size 9 --items ") + size, "--items");
            add(QString("--size 9 --samples ") + size, "--samples");
        }
        for (const char* flag : {"--size", "--bins", "--grid", "--group", "--wave", "--items", "--samples"}) {
            add(QString(flag) + " 18446744073709551617", flag);
            add(QString(flag) + " 2^63", flag);
        }
        add("--size 9 --group 1 --grid 4294967297", "groups");
        add("--size 9 --group 1 --grid 4294967296x4294967296", "limit");
        add("--size 9 --group 4294967296x4294967296x1", "limit");
        add("--size 1..2^32:1", "the limit is 100000");
        add("--size 2^40 --device host", "the host has");
    }

    void sizesAroundThePowersOfTwoNeverWrap() {
        QFETCH(const QString, cause);
        useFaultyDriver("lost=clCreateContext"); // a refusal comes before the device is opened
        const Outcome outcome = run(QString("run --case histogram --csv - ") + QTest::currentDataTag());
        useFaultyDriver("");
        QVERIFY(outcome.status == 1 || outcome.status == 2);
        VERIFY_CONTAINS(outcome.errors, cause.toStdString());
        QVERIFY(outcome.errors.find("lost") == std::string::npos);
    }

    void filesPastTheirLimitsAreRefusedUnread_data() {
        QTest::addColumn<QString>("opening");
        QTest::addColumn<qint64>("bytes");
        QTest::newRow("dispatch big") << "" << (1LL << 20) + 1;
        QTest::newRow("run big") << "" << (1LL << 20) + 1;
        QTest::newRow("run --source big") << "" << (1LL << 22) + 1;
        QTest::newRow("explain big") << "" << (1LL << 28) + 1;
        QTest::newRow("compare big big") << R"({"format": "kernelscope-results")" << (1LL << 32) + 1;
        QTest::newRow("run --input big") << "1\n" << (1LL << 32) + 1;
    }

    void filesPastTheirLimitsAreRefusedUnread() {
        QFETCH(const QString, opening);
        QFETCH(const qint64, bytes);
        QVERIFY(QFile::resize(QString::fromStdString(folder.write("big", opening.toStdString())),
                              bytes)); // sparse
        const Outcome outcome = run(QTest::currentDataTag());
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.errors, "limit of");
    }

    void anArrayLargerThanMemoryIsRefusedUnread() {
        const std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (137438953472,)}";
        const std::string opening =
            "\x93NUMPY\x01" + std::string{'\0', static_cast<char>(header.size()), '\0'} + header;
        QVERIFY(QFile::resize(QString::fromStdString(folder.write("big.npy", opening)), (1LL << 40) + 99));
        VERIFY_CONTAINS(run("run --input big.npy").errors, "the array takes 1 TiB");
    }
};

KERNELSCOPE_SUITE(BadDaysTest)
#include "bad_days_test.moc"
