// The job-file writer, against text that it did not write.

#include "jobs/file/combinations.hpp"
#include "jobs/file/job_resolver.hpp"
#include "jobs/file/job_toml.hpp"
#include "support/support.hpp"

#include <QRegularExpression>

using namespace kernelscope;
using namespace kernelscope::test;

class JobWriterTest : public QObject {
    Q_OBJECT

    /// Has every key, in the writer's own layout, and no key has its default.
    static constexpr auto everyKey = R"(schema = 2
source = ["first.cl", "k.cl"]
options = "-DFAST -w"
reference = "answers.py:expected"
reference_grid = ["W", 2]
reference_group = [4, 2]
verify = "answers.py:verify"
tolerance = { relative = 0.001, absolute = 0.5 }
bytes = "8 * W * H"
flops = "3 * W"
constraints = ["TILE <= W", "H > 0"]

[exercise]
title = "A title"
task = "Two\nlines"
hints = [
  "One",
]
solution = "solved.cl"
expected = "expected.npz"
cost = 12

[sizes]
W = [8, 16]
H = 4

[parameters]
TILE = [2, 4]
T = "float"

[buffers.now]
type = "T"
shape = ["H", "W"]
data = "normal"
range = ["-1", "W"]
output = true

[buffers.next]
type = "T"
shape = ["H", "W"]
scratch = true

[buffers.table]
type = "u8"
count = 16
file = "table.npy"
output = true
expect = "sorted.npy"

[buffers.picture]
type = "unorm8"
image = "rg"
shape = [4, 4]
data = "zero"

[buffers.changed]
type = "i32"
count = 1
scratch = true

[[launches]]
kernel = "start"
grid = ["W", "H"]
group = ["TILE", 1]
offset = [1, 2]
arguments = [
    "now",
    { buffer = "table", offset = 4 },
    "picture",
    "W / 2",
    [1, "0.5", "H"],
    { local = "TILE" },
    { local = 8, type = "i16" },
    { struct = [["f32", "0.25"], ["i32", [7, 8]]] },
    { bytes = "0000803f" },
    { sampler = "repeat linear normalized" },
    { null = true },
]
repeat = 3
swap = ["now", "next"]

[[launches]]
repeat = 9
while = "changed"

[[launches.launches]]
kernel = "spread"
grid = "W"
arguments = [
    "now",
]

[[launches.launches]]
kernel = "settle"
grid = "H"
arguments = [
    "changed",
]

[[launches]]
repeat = 5
swap = ["next", "now"]

[[launches.launches]]
kernel = "step"
grid = 4
arguments = [
    "next",
]

[[launches]]
kernel = "finish"
grid = 1
arguments = [
]

[[linked]]
source = "helpers.cl"
options = "-DGAIN=3"

# The launch as the program makes it. `apply` needs this to put the job back, so leave it as it is.
[captured]
command = "./heat 'a b'"
folder = "/home/user"
device = "GPU"
kernel = "start"
program = "1f0c22ab-811c9dc5"
grid = [8, 4]
group = [2]
offset = [1, 2, 0]
arguments = [
  { name = "table", buffer = "table", offset = 4 },
  { name = "scale", bytes = "0000803f" },
  { name = "tile", local = 16 },
  { name = "sampler" },
]

[captured.headers]
"/home/user/k.h" = 0x0000abcd
)";

    /// The identity of each workload, which is a hash of all its evaluated values.
    static std::vector<std::string> identitiesOf(const JobFile& job) {
        JobInputs inputs{{"k.cl", ""}};
        inputs.files.resize(job.buffers.size());
        JobResolver resolver(job, inputs, 1, Purpose::Measure);
        std::vector<std::string> identities;
        for (const JobPoint& point : pointsOf(job, {})) {
            identities.push_back(resolver.resolve(point).identity);
        }
        return identities;
    }

private slots:
    void everyKeyComesBackWhole() { QCOMPARE(formatJobFile(parseJobFile(everyKey, "j.toml")), everyKey); }

    void anotherLayoutGivesTheSameJobsOnceWritten() {
        const JobFile job = parseJobFile(R"(schema = 2
source = 'k.cl'
reference = 'plain'
reference_grid = 'n'
reference_group = 8
tolerance = 1e-7
parameters = { TILE = '2..8', SCALE = [0.5, 2.0] }
buffers.x = { type = 'f32', count = 'n' }
buffers.y = { type = 'f64', shape = 'n', range = [0, 0.125], output = true }
launches = [{ kernel = 'k', grid = 'n / TILE', arguments = ['y', 'x', 'SCALE', -3, true] }])",
                                         "j.toml");
        const JobFile back = parseJobFile(formatJobFile(job), "j.toml");
        QCOMPARE(identitiesOf(job).size(), 6U);
        QVERIFY(identitiesOf(back) == identitiesOf(job));
        QVERIFY(back.hasDefaultSize);
    }

    /// A new key of the reader fails here until `everyKey` has it. The reader lists the keys of a table when
    /// it refuses an unknown one, so each row puts one into a kind of table.
    void theTextHasEveryKeyThatTheReaderTakes_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("unknown");
        QTest::newRow("top") << "options =" << "odd = 1\n";
        QTest::newRow("tolerance") << "absolute =" << "odd = 1, ";
        QTest::newRow("buffer") << "image =" << "odd = 1\n";
        QTest::newRow("launch") << "offset = [" << "odd = 1\n";
        QTest::newRow("loop") << "while =" << "odd = 1\n";
        QTest::newRow("argument") << "null =" << "odd = 1, ";
        QTest::newRow("linked") << "source = \"helpers" << "odd = 1\n";
        QTest::newRow("captured") << "command =" << "odd = 1\n";
        QTest::newRow("captured argument") << "name = \"tile" << "odd = 1, ";
    }

    void theTextHasEveryKeyThatTheReaderTakes() {
        QFETCH(const QString, before);
        QFETCH(const QString, unknown);
        const QString text(everyKey);
        const std::string refusal = thrownBy(
            [&] { parseJobFile(QString(text).replace(before, unknown + before).toStdString(), "j"); });
        const std::string lead = "the keys are ";
        VERIFY_CONTAINS(refusal, lead);
        for (const std::string& key : split(refusal.substr(refusal.find(lead) + lead.size()), ',')) {
            const QRegularExpression use(QString(R"(\b%1 = |[.\[]%1[.\]])").arg(QString::fromStdString(key)));
            QVERIFY2(text.contains(use), key.c_str());
        }
    }

    // The three tests below stop compiling when a struct gets a new member. Add it to the names in brackets,
    // give it a value in `everyKey`, and verify that here. The writer then has to write it too.

    void theTextSetsEveryMemberOfAJob() {
        const auto [name, sources, options, sizes, hasDefaultSize, parameters, bytes, flops, constraints,
                    buffers, launches, reference, referenceGrid, referenceGroup, verify, tolerance, budget,
                    comments, loops, usesUsualRelativeTolerance, showsTypeOfFirstBuffer,
                    ignoresUnusedSizeOption, linked, origin, exercise] = parseJobFile(everyKey, "j.toml");
        QVERIFY(sources.size() == 2 && options.isGiven() && bytes.isGiven() && flops.isGiven());
        QVERIFY(sizes.size() == 2 && parameters.size() == 2 && constraints.size() == 2);
        QVERIFY(buffers.size() == 5 && launches.size() == 5 && loops.size() == 2);
        QVERIFY(reference.isGiven() && referenceGrid.size() == 2 && referenceGroup.size() == 2);
        QVERIFY(verify.isGiven() && tolerance.has_value() && linked.size() == 1 && origin.has_value());
        const auto [title, task, hints, solution, cost, expected] = exercise.value_or(JobExercise());
        QVERIFY(!title.empty() && !task.empty() && hints.size() == 1);
        QVERIFY(solution.isGiven() && cost == 12 && expected.isGiven());
        // No key of the newest schema sets these.
        QVERIFY(name == "j.toml" && !hasDefaultSize && !budget.isGiven() && comments.empty());
        QVERIFY(!usesUsualRelativeTolerance && !showsTypeOfFirstBuffer && !ignoresUnusedSizeOption);

        const auto& [axisName, values, declared, isAssigned] = sizes.at(0);
        QVERIFY(axisName == "W" && values.size() == 2 && declared == values && !isAssigned);
    }

    void theTextSetsEveryMemberOfABuffer() {
        const JobFile job = parseJobFile(everyKey, "j.toml");
        const auto& [name, title, line, role, type, shape, image, data, range, file, expect, fileHolds,
                     expectHolds, seedOffset, comments] = job.buffers.at(2);
        QVERIFY(name == "table" && role == BufferRole::Output && type.isGiven() && shape.size() == 1);
        QVERIFY(file.isGiven() && expect.isGiven());
        // A buffer with a file has none of these, so others set them.
        QVERIFY(!image.isGiven() && job.buffers.at(3).image.isGiven());
        QVERIFY(!data.isGiven() && job.buffers.at(0).data.isGiven());
        QVERIFY(range.empty() && job.buffers.at(0).range.size() == 2);
        // No key of the newest schema sets these.
        QVERIFY(title == "buffer table" && line > 0 && seedOffset == 2 && comments.empty());
        QVERIFY(fileHolds == ValuesFrom::DataFile && expectHolds == ValuesFrom::DataFile);
    }

    void theTextSetsEveryMemberOfALaunch() {
        const JobFile job = parseJobFile(everyKey, "j.toml");
        const auto& [kernelName, grid, group, offset, arguments, repeat, swap, comments] = job.launches.at(0);
        QVERIFY(kernelName.isGiven() && grid.size() == 2 && group.size() == 2 && offset.size() == 2);
        QVERIFY(arguments.size() == 11 && repeat.isGiven() && swap.size() == 2 && comments.empty());

        const auto& [kind, line, text, offsetInBuffer, fields, comment] = arguments.at(1);
        QVERIFY(kind == JobArgument::Kind::Buffer && text == "table" && offsetInBuffer.isGiven());
        QVERIFY(line > 0 && fields.empty() && comment.empty());
        const auto& [type, values] = arguments.at(7).fields.at(1);
        QVERIFY(type.text == "i32" && values.size() == 2);

        const auto& [firstLaunch, launchCount, rounds, flag, swapInLoop] = job.loops.at(0);
        QVERIFY(firstLaunch == 1 && launchCount == 2 && rounds.isGiven() && flag.isGiven());
        QVERIFY(swapInLoop.empty() && job.loops.at(1).swap.size() == 2);
    }
};

KERNELSCOPE_SUITE(JobWriterTest)
#include "job_writer_test.moc"
