// Searches of a job file on a CPU that claims to be a GPU, so that builders and kept data come into play.

#include "formats/results_csv.hpp"
#include "support/cli_fixture.hpp"

#include <set>

using namespace kernelscope;
using namespace kernelscope::test;

class BuildAheadTest : public CliFixture {
    Q_OBJECT

    static constexpr auto asAGpu = "type0=4|log=1";

    /// Each candidate's row, by its value of P.
    std::map<int, Result> search(const std::string& faults, const std::string& statement,
                                 const QString& options = "--builders 2") {
        std::ignore = folder.write("calls", "");
        qputenv("KERNELSCOPE_FAULT_LOG", folder.path("calls").c_str());
        useFaultyDriver(faults);
        std::ignore = folder.write(
            "k.cl",
            "typedef float real;\n"
            "kernel void right(global real* x, global real* y) { int i = get_global_id(0); y[i] = 2 * x[i]; "
            "}\n"
            "kernel void k(global real* x, global real* y) { int i = get_global_id(0); y[i] = 2 * x[i];\n" +
                statement + "\n}");
        std::ignore =
            folder.write("j.toml", "schema = 2\nsource = 'k.cl'\nreference = 'right'\n"
                                   "[parameters]\nP = '1..10:1'\n"
                                   "[buffers.x]\ntype = 'f32'\ncount = 64\nrange = [1, 2]\n"
                                   "[buffers.y]\ntype = 'f32'\ncount = 64\noutput = true\n"
                                   "[[launches]]\nkernel = 'k'\ngrid = 64\narguments = ['x', 'y']\n");
        std::map<int, Result> rows;
        for (const Result& row : parseResultsCsv(
                 run("tune j.toml --device 0 --samples 1 --cache warm --csv - " + options).output)) {
            const bool isCandidate = row.tuning == TuningRole::Candidate || row.tuning == TuningRole::Dropped;
            (isCandidate ? rows[std::stoi(row.parameters.at(0).value)] : lastFinalist_) = row;
        }
        return rows;
    }

    /// The number of processes that have built something and launched nothing.
    [[nodiscard]] std::size_t builderCount() const {
        std::map<std::string, std::set<std::string>> calls;
        for (const std::string& line : split(folder.read("calls"), '\n')) {
            calls[line.substr(0, line.find(' '))].insert(line.substr(line.find(' ') + 1));
        }
        return static_cast<std::size_t>(std::ranges::count_if(
            calls, [](const auto& each) { return each.second == std::set<std::string>{"clBuildProgram"}; }));
    }

    static std::string statusesOf(const std::map<int, Result>& rows) {
        std::string letters;
        for (const auto& [value, row] : rows) {
            letters += nameOf(row.status).front();
        }
        return letters;
    }

    Result lastFinalist_;

private slots:
    void buildersLaunchNothingAndEveryFaultIsStillFound() {
        const auto rows = search(asAGpu, "if (P == 3) y[i] *= 1.0000002f;\n"
                                         "if (P == 4 && i == 63) y[i] *= 1.01f;\n"
                                         "#if P == 6\n#error unfit\n#endif\n"
                                         "if (P == 8) x[i] = 0;");
        QCOMPARE(statusesOf(rows), "pppmpbpmpp");
        VERIFY_CONTAINS(rows.at(4).message, "at index 63");
        VERIFY_CONTAINS(rows.at(6).message, "unfit");
        QCOMPARE(builderCount(), 2U);
        QVERIFY(!rows.at(2).uploadUs && !rows.at(2).downloadUs);
        QVERIFY(lastFinalist_.tuning == TuningRole::Winner && lastFinalist_.downloadUs > 0);
        QTRY_VERIFY(folder.workersOfThisHome().empty());
    }

    void nothingIsBuiltWhileACpuIsTimed() {
        const auto rows = search("log=1", "");
        QCOMPARE(statusesOf(rows), "pppppppppp");
        QCOMPARE(builderCount(), 0U);
        QVERIFY(rows.at(2).uploadUs.has_value());
    }

    void aGpuThatAdmitsOneProcessIsSearchedWithoutBuilders() {
        QCOMPARE(statusesOf(search(std::string(asAGpu) + "|exclusive=1", "")), "pppppppppp");
        QCOMPARE(builderCount(), 0U);
    }

    void aCompilerThatCrashesFailsOnlyItsCandidate() {
        QCOMPARE(statusesOf(search(asAGpu, "#if P == 4\n#pragma clang __debug llvm_fatal_error\n#endif")),
                 "pppcpppppp");
    }
};

KERNELSCOPE_SUITE(BuildAheadTest)
#include "build_ahead_test.moc"
