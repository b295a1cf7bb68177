// References and checks in Python, and files that NumPy saves.

#include "formats/data_file.hpp"
#include "formats/results_csv.hpp"
#include "support/cli_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class PythonTest : public CliFixture {
    Q_OBJECT

    /// The kernel's `body` has x and y of [2, W] floats, and should double x. `key` names the function f.
    Outcome runWith(const std::string& key, const std::string& python,
                    const std::string& body = "y[i] = 2 * x[i]", const QString& options = "") {
        std::ignore = folder.write("f.py", "import numpy as np\n" + python);
        std::ignore = folder.write("k.cl", "kernel void k(global const float* x, global float* y) {"
                                           "    size_t i = get_global_id(0); " +
                                               body + "; }");
        std::ignore = folder.write("k.toml", "schema = 2\nsource = 'k.cl'\n" + key + R"( = "f.py:f"
            sizes.W = 8
            parameters = { G = 1, FACTOR = 2.0 }
            buffers.x = { type = "f32", shape = [2, "W"] }
            buffers.y = { type = "f32", shape = [2, "W"], output = true }
            launches = [{ kernel = "k", grid = "2 * W", arguments = ["x", "y"] }])");
        return run("run k.toml --samples 1 --csv - " + options);
    }

    static Result rowOf(const Outcome& outcome) { return parseResultsCsv(outcome.output).at(0); }

private slots:
    void aReferenceFollowsTheSizesAndRunsOncePerProblem() {
        const Outcome outcome =
            runWith("reference", "def f(x, W, FACTOR):\n print('asked', x.shape, W)\n return FACTOR * x",
                    "y[i] = 2 * x[i] + (G == 2)", "--set W=3,5 --set G=0,1,2");
        std::string statuses;
        for (const Result& row : parseResultsCsv(outcome.output)) {
            statuses += nameOf(row.status).front();
        }
        QCOMPARE(statuses, "ppmppm");
        QCOMPARE(QString::fromStdString(outcome.errors).count("asked"), 2);
        VERIFY_CONTAINS(outcome.errors, "asked (2, 5) 5");
    }

    void restThatIsNeverReadDoesNotRepeatTheReference() {
        const auto calls = [&](const std::string& factor) {
            const Outcome outcome =
                runWith("reference", "def f(x, **rest):\n print('asked')\n return x * " + factor,
                        "y[i] = 2 * x[i]", "--set G=0,1");
            return QString::fromStdString(outcome.errors).count("asked");
        };
        QCOMPARE(calls("2"), 1);
        QCOMPARE(calls("(lambda: rest['FACTOR'])()"), 2);
    }

    void aTracebackReachesTheUser() {
        const Result row = rowOf(runWith("reference", "def f(x):\n return 1 // 0"));
        VERIFY_STATUS(row, Status::RuntimeError);
        VERIFY_CONTAINS(row.message, "f.py\", line 3, in f");
        VERIFY_CONTAINS(row.message, "ZeroDivisionError");
        VERIFY_STATUS(rowOf(runWith("reference", "import time; time.sleep(600)", "", "--timeout 1")),
                      Status::TimedOut);
    }

    void aFunctionThatDoesNotFitIsAMistakeInTheJob_data() {
        QTest::addColumn<QString>("python");
        QTest::newRow("f.py has no function f") << "";
        QTest::newRow("it takes z, and the job has only x, ") << "def f(z): return z";
        QTest::newRow("it gives the shape [8, 2] for y") << "def f(x): return x.T";
        QTest::newRow("it gives NoneType for y") << "def f(x): pass";
    }

    void aFunctionThatDoesNotFitIsAMistakeInTheJob() {
        QFETCH(const QString, python);
        const Outcome outcome = runWith("reference", python.toStdString());
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.errors, std::string("k.toml: line 3: f.py:f: ") + QTest::currentDataTag());
    }

    void aMissingPythonIsNamed() {
        qputenv("KERNELSCOPE_PYTHON", "/no/python");
        const Outcome outcome = runWith("reference", "");
        qunsetenv("KERNELSCOPE_PYTHON");
        VERIFY_CONTAINS(outcome.errors, "it needs Python 3 with NumPy");
    }

    void verifySeesTheOutputAfterEachPoison() {
        const std::string sorted =
            "def f(y, x_before): assert np.allclose(np.sort(y, None), np.sort(2 * x_before, None)), 'lost'";
        VERIFY_STATUS(rowOf(runWith("verify", sorted, "y[15 - i] = 2 * x[i]")), Status::Passed);
        const Result wrong = rowOf(runWith("verify", sorted, "y[i] = x[i]"));
        VERIFY_STATUS(wrong, Status::Mismatch);
        VERIFY_CONTAINS(wrong.message, "AssertionError: lost");
        QVERIFY(!wrong.medianUs);
        VERIFY_CONTAINS(rowOf(runWith("verify", sorted, "y[i] += 2 * x[i]")).message,
                        "what the output held before");
        VERIFY_STATUS(rowOf(runWith("verify", "def f(y): return (y < 0).all()")), Status::Mismatch);
        VERIFY_CONTAINS(runWith("verify", "def f(x): pass").errors, "it takes none of the outputs");
        VERIFY_CONTAINS(runWith("verify", "def f(x, y): return abs(y - x).max()").errors,
                        "it returns float32");
        VERIFY_STATUS(rowOf(runWith("verify", "def f(y): np.testing.assert_equal(y, np.nan)", "y[i] = NAN")),
                      Status::Unchecked);
        VERIFY_STATUS(
            rowOf(runWith("verify", "def f(x, y): return y == 2 * x", "((global float*)x)[i] = y[i] = 0")),
            Status::Mismatch);
    }

    void aReferenceAnswersOtherInputsAsFarAsItCan() {
        const std::string relu = "def f(x): return np.maximum(x, 0)";
        VERIFY_STATUS(rowOf(runWith("reference", relu, "y[i] = fmax(x[i], 0)")), Status::Passed);
        const Result copy = rowOf(runWith("reference", relu, "y[i] = x[i]"));
        VERIFY_STATUS(copy, Status::Mismatch);
        VERIFY_CONTAINS(copy.message, "give x a range");
        // It refuses negative values, but still follows other positive ones.
        const std::string picky = "def f(x):\n assert x.min() >= 0\n return x";
        VERIFY_STATUS(rowOf(runWith("reference", picky, "y[i] = fabs(x[i])")), Status::Passed);
        const Outcome root = runWith("reference", "def f(x): return np.sqrt(x)", "y[i] = sqrt(fabs(x[i]))");
        VERIFY_STATUS(rowOf(root), Status::Passed);
        QVERIFY(root.errors.find("Warning") == std::string::npos);
    }

    void aVerifyFunctionMustBeAbleToFail_data() {
        QTest::addColumn<QString>("python");
        QTest::newRow("accepts zeros") << "def f(x, y): np.allclose(y, 2 * x)";
        QTest::newRow("accepts a constant") << "def f(x, y): assert y[0, 0] == 2 * x[0, 0]";
        QTest::newRow("accepts a part that is left unwritten") << "def f(x, y): return y[0] == 2 * x[0]";
    }

    void aVerifyFunctionMustBeAbleToFail() {
        QFETCH(const QString, python);
        const Result row = rowOf(runWith("verify", python.toStdString()));
        VERIFY_STATUS(row, Status::Unchecked);
        VERIFY_CONTAINS(row.message, QTest::currentDataTag());
    }

    void aKernelThatWritesNothingShowsNothing() {
        VERIFY_STATUS(rowOf(runWith("verify", "def f(x, y): pass", "")), Status::Unchecked);
    }

    void aVerifyFunctionMustMindTheInputs() {
        const Result row =
            rowOf(runWith("verify", "def f(y): return y.ravel() == np.arange(16)", "y[i] = i"));
        VERIFY_STATUS(row, Status::Unchecked);
        VERIFY_CONTAINS(row.message, "does not depend on the inputs");
    }

    void aVerifyFunctionSeesOtherInputs() {
        const std::string relu = "def f(x, y): return y == np.maximum(x, 0)";
        VERIFY_STATUS(rowOf(runWith("verify", relu, "y[i] = fmax(x[i], 0)")), Status::Passed);
        VERIFY_CONTAINS(rowOf(runWith("verify", relu, "y[i] = x[i]")).message, "give x a range");
        // A NaN is the kernel's fault only where the function has a number.
        const char* root = "y[i] = sqrt(x[i])";
        VERIFY_STATUS(rowOf(runWith("verify", "def f(x, y): return np.isclose(y, np.sqrt(x))", root)),
                      Status::Passed);
        VERIFY_STATUS(rowOf(runWith("verify", "def f(x, y): return np.isclose(y, np.sqrt(abs(x)))", root)),
                      Status::Mismatch);
    }

    void recordsComplexNumbersAndArchivesAreReadAndADumpKeepsItsShape() {
        runWith("reference", R"(
pair = np.dtype([('weight', 'f4'), ('count', 'i8')], align=True)
np.savez_compressed('data.npz', pairs=np.array([(0.5, 4), (2, 3)], pair), z=np.array([1 + 2j, 3j], 'c8'))
np.save('packed.npy', np.zeros(2, [('weight', 'f4'), ('count', 'i8')]))
def scaled(pairs, z): return z * pairs['weight'] * pairs['count'])");
        std::ignore =
            folder.write("r.cl", "typedef struct { float weight; long count; } Pair;\n"
                                 "kernel void k(global const Pair* p, global float2* z) {"
                                 "    size_t i = get_global_id(0); z[i] *= p[i].weight * p[i].count; }");
        QString job = R"(schema = 2
            source = "r.cl"
            reference = "f.py:scaled"
            buffers.pairs = { file = "data.npz" }
            buffers.z = { file = "data.npz:z", output = true }
            launches = [{ kernel = "k", grid = 2, arguments = ["pairs", "z"] }])";
        std::ignore = folder.write("r.toml", job.toStdString());
        VERIFY_STATUS(rowOf(run("run r.toml --samples 1 --csv - --dump z.npy")), Status::Passed);
        const ShapedArray dumped = readShapedDataFile(folder.path("z.npy"), "");
        QVERIFY(dumped.shape == (std::vector<std::uint64_t>{2, 2}) &&
                dumped.values.view().as<float>()[3] == 18);
        std::ignore = folder.write("r.toml", job.replace("data.npz\" }", "packed.npy\" }").toStdString());
        VERIFY_CONTAINS(run("run r.toml").errors, "its elements take 16 bytes, and the file's records 12");
    }
};

KERNELSCOPE_SUITE(PythonTest)
#include "python_test.moc"
