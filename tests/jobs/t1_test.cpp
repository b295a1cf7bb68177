// T1 files, without a device.

#include "formats/files.hpp"
#include "formats/job_names.hpp"
#include "formats/results_file.hpp"
#include "jobs/file/job_resolver.hpp"
#include "jobs/file/job_toml.hpp"
#include "plan/other_inputs.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class T1Test : public QObject {
    Q_OBJECT

    static constexpr auto plain = R"({"General": {"TimeUnit": "Seconds"},
"ConfigurationSpace": {
  "TuningParameters": [{"Name": "P", "Type": "int", "Values": "[4, 8]"}],
  "Conditions": [{"Parameters": ["P"], "Expression": "P > 0"}]},
"KernelSpecification": {"Language": "OpenCL", "KernelName": "k", "KernelFile": "k.cl",
  "GlobalSize": {"X": "64 / P", "Y": "3"}, "LocalSize": {"X": "P"},
  "Arguments": [
    {"Name": "x", "Type": "float", "MemoryType": "Vector", "Size": 4, "FillType": "Random", "FillValue": 9},
    {"Name": "y", "Type": "int32", "MemoryType": "Vector", "Size": "2 + 2", "AccessType": "WriteOnly"},
    {"Name": "a", "Type": "uint8", "MemoryType": "Scalar", "FillValue": 7}]}})";

    /// Pairs of a text and its replacement.
    using Edits = std::vector<std::pair<QString, QString>>;

    Folder folder_;

    static std::string edited(const Edits& edits) {
        QString text = plain;
        for (const auto& [from, to] : edits) {
            text.replace(from, to);
        }
        return text.toStdString();
    }

    static std::pair<QString, QString> withKernelKeys(const QString& keys) {
        return {R"("Language")", keys + R"(, "Language")"};
    }

    static JobFile jobOf(const Edits& edits) { return parseJobFile(edited(edits), "j.json"); }

    UserWorkload workloadOf(const Edits& edits, const std::string& value = "4") {
        std::ignore = folder_.write("k.cl", "kernel void k() {}");
        const std::string path = folder_.write("j.json", edited(edits));
        const JobFile job = readJobFile({path}, {});
        const JobInputs inputs = readInputsOfJob(job, path, {});
        return JobResolver(job, inputs, 1, Purpose::Measure).resolve({.parameters = {{"P", value}}});
    }

    template <typename T>
    static std::vector<T> valuesOf(const HostArray& array) {
        const std::span<const T> values = array.view().as<T>();
        return {values.begin(), values.end()};
    }

private slots:
    void aGeneratorServesEverySizeButAReferenceNeedsOne() {
        const Edits shrinking{
            {R"(4, "FillType": "Random")", R"("32 / P", "FillType": "Generator", "DataSource": "i")"}};
        QCOMPARE(workloadOf(shrinking).arrays.at(1).values->size(), 8U);
        VERIFY_CONTAINS(
            thrownBy([&] {
                workloadOf(
                    {{"2 + 2", "2 * P"},
                     withKernelKeys(
                         R"("ReferenceArguments": [{"TargetName": "y", "FillType": "Constant", "FillValue": 1}])")});
            }),
            "its Size changes with the parameters");
    }

    void aFileBecomesAJob() {
        const UserWorkload workload = workloadOf({});
        QCOMPARE(workload.program->jobName, "j.json");
        const UserLaunch& launch = workload.launches.at(0);
        QCOMPARE(launch.grid, (Extent{16, 3, 1}));
        QCOMPARE(launch.group, (Extent{4, 1, 1}));
        QCOMPARE(std::get<Numbers>(launch.arguments.at(2).value), (Numbers{{7}, ElementType::U8}));
        QCOMPARE(workload.buffers.at(0).name, "y");
        QCOMPARE(workload.buffers.at(0).role, BufferRole::Output);
        QCOMPARE(workload.buffers.at(1).filling, (Filling{DataKind::Uniform, Interval{0, 9}}));
        QCOMPARE(workload.bytes, 32U);
    }

    void valuesAreThoseOfPython_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("python");
        QTest::addColumn<QString>("values");
        QTest::newRow("list") << "int" << "[1, -2, 2**4, 1,]" << "1 -2 16";
        QTest::newRow("range") << "int" << "range(3)" << "0 1 2";
        QTest::newRow("falling") << "int" << "range(9, 0, -4)" << "9 5 1";
        QTest::newRow("joined") << "uint" << "[1] + list(range(32, 64+1, 32)) + (3, 5)" << "1 32 64 3 5";
        QTest::newRow("filtered") << "int" << "[2**info for info in range(6) if info % 2]" << "2 8 32";
        QTest::newRow("choice") << "int" << "[i if i else 7 for i in [0, 1]]" << "7 1";
        QTest::newRow("remainder") << "int" << "[-7 % 4, 7 % -4, -7 // 2]" << "1 -1 -4";
        QTest::newRow("64 bits") << "uint" << "[18446744073709551615]" << "18446744073709551615";
        QTest::newRow("floats") << "float" << "[1, 0.1, 1 / 4]" << "1.0 0.1 0.25";
        QTest::newRow("truth") << "bool" << "[True, False]" << "1 0";
        QTest::newRow("words") << "string" << R"(['float4', \"for\", 'a+b'])" << "float4 for a+b";
    }

    void valuesAreThoseOfPython() {
        QFETCH(const QString, type);
        QFETCH(const QString, python);
        QFETCH(const QString, values);
        const JobFile job =
            jobOf({{R"("TuningParameters": [)", R"("TuningParameters": [{"Name": "Q", "Type": ")" + type +
                                                    R"(", "Values": ")" + python + R"("}, )"}});
        QCOMPARE(fmt::to_string(fmt::join(job.parameters.at(0).values, " ")), values.toStdString());
    }

    void aConditionHasPythonsRemainder() {
        const Edits edits{{"P > 0", "(P - 7) % 8 == 5"}};
        QVERIFY(!workloadOf(edits, "4").refusal);
        QVERIFY(workloadOf(edits, "8").refusal);
    }

    void aGlobalSizeMayCountGroups() {
        QCOMPARE(workloadOf({withKernelKeys(R"("GlobalSizeType": "CUDA")")}).launches.at(0).grid,
                 (Extent{64, 3, 1}));
        QCOMPARE(workloadOf({{"64 / P", "63 / P"}}).launches.at(0).grid.x, 15U);
    }

    void aProblemSizeIsReadAsKernelTunerDoes() {
        const Edits edits{withKernelKeys(R"("ProblemSize": [100, 5], "GridDivX": ["P", "3"],
                                            "CompilerOptions": ["-std=c++11", "", "-w"])"),
                          {"2 + 2", "ProblemSize[1] + max(P)"}};
        const UserWorkload workload = workloadOf(edits);
        QCOMPARE(workload.launches.at(0).grid, (Extent{36, 5, 1}));
        QCOMPARE(workload.buffers.at(0).count(), 13U);
        QCOMPARE(workloadOf(edits, "16").buffers.at(0).count(), 21U);
        QCOMPARE(workload.buffers.at(1).filling.value_or(Filling()).kind, DataKind::Normal);
        QCOMPARE(workload.program->buildOptions,
                 "-Dkernel_tuner=1 -Dblock_size_x=P -Dblock_size_y=1 -Dblock_size_z=1 -w");
    }

    void kernelTunersGroupIsItsBlockSizes() {
        const Edits stale{{R"({"X": "P"})", R"({"X": "32", "Y": "2"})"},
                          {"P > 0", "1 > 0"},
                          {"64 / P", "64"},
                          {R"("P")", R"("block_size_x")"}};
        const auto groupOf = [](const Edits& edits) {
            const JobFile job = jobOf(edits);
            return job.launches.at(0).group.at(0).text + ' ' + job.launches.at(0).group.at(1).text;
        };
        QCOMPARE(groupOf(stale), "32 2");
        Edits forKernelTuner = stale;
        forKernelTuner.push_back(withKernelKeys(R"("ProblemSize": [100])"));
        QCOMPARE(groupOf(forKernelTuner), "block_size_x 1");
        forKernelTuner.emplace_back("block_size_x", "block_size_y");
        QCOMPARE(groupOf(forKernelTuner), "256 block_size_y");
    }

    void theSourceMayLieInTheParentFolder() {
        std::filesystem::create_directory(folder_.path("jobs"));
        const std::string path = folder_.write("jobs/j.json", plain);
        std::ignore = folder_.write("k.cl", "kernel void k() {}");
        QCOMPARE(readJobFile({path}, {}).sources.at(0).text, "../k.cl");
        std::ignore = folder_.write("jobs/k.cl", "kernel void k() {}");
        QCOMPARE(readJobFile({path}, {}).sources.at(0).text, "k.cl");
    }

    void aConstantIsExact() {
        const UserWorkload workload =
            workloadOf({{R"("Random", "FillValue": 9)", R"("Constant", "FillValue": 0.1)"},
                        {R"("WriteOnly")", R"("WriteOnly", "FillValue": -3)"}});
        const auto generated = [&](std::size_t buffer) {
            return generateValues(recipeOf(workload, buffer, InputSet::Timed).value_or(InputRecipe()));
        };
        QCOMPARE(valuesOf<std::int32_t>(generated(0)), std::vector(4, -3));
        QCOMPARE(valuesOf<float>(generated(1)), std::vector(4, 0.1F));
        const UserWorkload wide = workloadOf({{R"("int32")", R"("int64", "FillValue": 9007199254740993)"}});
        QCOMPARE(valuesOf<std::int64_t>(*wide.arrays.at(0).values).back(), 9007199254740993);
    }

    void formulasAndRawFilesGiveValues() {
        const std::vector<float> stored{1.5, 2, 3, 4};
        std::ignore = folder_.write("x.bin", {reinterpret_cast<const char*>(stored.data()), 16});
        const Edits edits{
            {R"("Random", "FillValue": 9)", R"("BinaryRaw", "DataSource": "x.bin", "Output": 1)"},
            withKernelKeys(R"("ReferenceArguments": [{"TargetName": "y", "FillType": "Generator",
                                            "DataSource": "i * i - 1", "ValidationThreshold": 0.5}])")};
        const UserWorkload workload = workloadOf(edits);
        QCOMPARE(valuesOf<std::int32_t>(*workload.arrays.at(1).expected), (std::vector{-1, 0, 3, 8}));
        QCOMPARE(valuesOf<float>(*workload.arrays.at(0).values), stored);
        QCOMPARE(workload.buffers.at(0).role, BufferRole::Output);
        QCOMPARE(workload.program->tolerance, (Tolerance{0, 0.5}));
        std::ignore = folder_.write("x.bin", "12345");
        VERIFY_CONTAINS(thrownBy([&] { workloadOf(edits); }), "5 bytes, which do not divide");
    }

    void vectorTypesCountWholeVectors() {
        const UserWorkload workload = workloadOf(
            {{R"("float")", R"("float16")"},
             {R"("uint8", "MemoryType": "Scalar")", R"("double2", "MemoryType": "Local", "Size": "P")"}});
        QCOMPARE(workload.buffers.at(1).bytes(), 4U * 16 * 4);
        QCOMPARE(std::get<LocalElements>(workload.launches.at(0).arguments.at(2).value),
                 (LocalElements{8, ElementType::F64}));
    }

    void theSmallestBudgetOfEachKindCounts() {
        const Budget budget =
            jobOf({{R"("General")", R"("Budget": [{"Type": "ConfigurationCount", "BudgetValue": 5},
            {"Type": "TuningDuration", "BudgetValue": 1.5}, {"Type": "ConfigurationCount", "BudgetValue": 9}], "General")"}})
                .budget;
        QCOMPARE(budget.candidates, 5U);
        QCOMPARE(budget.time, std::chrono::duration<double>(1.5));
    }

    void theWayOfSavingMakesNoDifference() {
        const Edits edits{{R"({"General")", "\uFEFF\n{\"general\""},
                          {"\n", "\r\n"},
                          {"OpenCL", "opencl"},
                          {"MemoryType", "memorytype"},
                          {"WriteOnly", "WRITEONLY"},
                          {R"("[4, 8]")", "[4, 8]"}};
        QCOMPARE(workloadOf(edits).identity, workloadOf({}).identity);
    }

    void whatCannotBeHonouredIsRefusedByName_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* from, const QString& to, const char* message) {
            QTest::newRow(qPrintable(to.left(60))) << from << to << message;
        };
        const auto key = [&](const char* keys, const char* message) {
            row(R"("Language")", withKernelKeys(keys).second, message);
        };
        row("OpenCL", "CUDA", R"(j.json: line 5: KernelSpecification.Language: the kernel is in "CUDA")");
        row("[4, 8]", "range(10**12)", "line 3: ConfigurationSpace.TuningParameters[0].Values: the lists go");
        row("[4, 8]", "__import__('os').getpid()", "no other Python is read");
        row("[4, 8]", "[open(1)]", "there is no function");
        row("[4, 8]", "[a * b for a in [1] for b in [2]]", "a comprehension must have the form");
        row("[4, 8]", "range(1, 5, 0)", "its step cannot be 0");
        row("[4, 8]", "[0.5]", "0.5 is not of the Type int");
        row("[4, 8]", "[]", "P has no values");
        row("[4, 8]", QString("list(").repeated(99) + QString(99, ')'), "nested more than");
        row(R"("int", "Values": "[4, 8]")", R"("string", "Values": "['1,2']")", "is not a single word");
        row("P > 0", "P ^ 1", "exclusive or");
        row("P > 0", "P == 'a'", "has a string");
        row("P > 0", "Q > 0", "line 4: ConfigurationSpace.Conditions[0].Expression: ");
        row("Conditions", "Condition", R"(does not know the key "Condition")");
        row("Random", "Script",
            R"(line 8: KernelSpecification.Arguments[0].FillType: "Script" is not supported)");
        row("Scalar", "Symbol", "Arguments[2].MemoryType");
        row("uint8", "custom", "Arguments[2].Type");
        row(": 7", ": 256", "Arguments[2].FillValue: u8 does not hold");
        row(R"("Size": 4, )", "  ", "Arguments[0].Size: it is missing");
        row(R"(4, "FillType": "Random")", R"(1e11, "FillType": "Generator", "DataSource": "i")",
            "store more in a file");
        row("2 + 2", "ProblemSize[0]", "lengths of ProblemSize");
        row(R"("k.cl",)", R"("k.cl",,)", "j.json: line 5: a T1 file is strict JSON");
        row(R"("General")", R"("Budget": [{"Type": "ConfigurationFraction", "BudgetValue": 0.1}], "General")",
            "Budget[0].Type");
        row("KernelSpecification", "results", "not a T1 file");
        key(R"("KernelName": "other")", "KernelName: it is given twice");
        key(R"("SimulationInput": "old")", "SimulationInput");
        key(R"("SharedMemory": 64)", "SharedMemory");
        key(R"("Device": {"DeviceId": 1})", "Device.DeviceId");
        key(R"("GridDivX": ["P"])", "no ProblemSize");
        key(R"("ReferenceArguments": [{"TargetName": "a"}])", "exactly one Vector");
        key(R"("ReferenceArguments": [{"ValidationMethod": "AbsoluteDifference", "TargetName": "y",
               "FillType": "Constant", "FillValue": 1}])",
            "ReferenceArguments[0].ValidationMethod");
    }

    void whatCannotBeHonouredIsRefusedByName() {
        QFETCH(const QString, from);
        QFETCH(const QString, to);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(thrownBy([&] { workloadOf({{from, to}}); }), message.toStdString());
    }

    void jobsAndResultsAreNotTakenForEachOther() {
        const std::string job = folder_.write("job.json", plain);
        const std::string results = folder_.write("results.json", R"({"format": "kernelscope-results"})");
        QVERIFY(isT1File(job) && !isT1File(results));
        VERIFY_CONTAINS(thrownBy([&] { readResultsFile(job); }), "is a T1 file");
        VERIFY_CONTAINS(thrownBy([&] { readJobFile({results}, {}); }), "holds results");
        VERIFY_CONTAINS(thrownBy([&] { requireReplaceable(job, "timeunit", "a T4 file"); }),
                        "is not a T4 file");
    }
};

KERNELSCOPE_SUITE(T1Test)
#include "t1_test.moc"
