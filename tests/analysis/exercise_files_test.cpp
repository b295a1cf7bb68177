// What exercises and grades are made of, without a device.

#include "exercises/authoring.hpp"
#include "exercises/class_grader.hpp"
#include "exercises/starter.hpp"
#include "formats/files.hpp"
#include "support/support.hpp"

#include <filesystem>

using namespace kernelscope;
using namespace kernelscope::test;

class ExerciseFilesTest : public QObject {
    Q_OBJECT

private slots:
    void aStarterHasNothingOfTheSolution() {
        const std::string source =
            "// Use a tile!\n#define N 4 // secret\ntypedef struct { int a; } Pair;\n"
            "int helper(int x) { return x * 2; }\n"
            "kernel __attribute__((reqd_work_group_size(N, 1, 1))) void k(global int* y) {\n"
            "    if (y) { y[0] = helper('}'); }\n}\n"
            "kernel void k_reference(global int* y) { y[0] = 1; }\n";
        QCOMPARE(starterOf(source, std::array{std::string("k")}),
                 "#define N 4 \ntypedef struct { int a; } Pair;\n\n"
                 "kernel __attribute__((reqd_work_group_size(N, 1, 1))) void k(global int* y) {\n"
                 "    // Your code here.\n}\n");
    }

    void theBuiltInExercisesArePlainOpenCl() {
        QCOMPARE(builtInExercises().size(), 15U);
        for (const Exercise& exercise : builtInExercises()) {
            QVERIFY2(exercise.starter.find('#') == std::string::npos && exercise.job.parameters.empty() &&
                         !exercise.job.options.isGiven() && exercise.facts.hints.size() >= 3,
                     exercise.name.c_str());
            QCOMPARE(exerciseNamedIn(exercise.starterWithTask()), exercise.name);
        }
    }

    void aMarkMayBeRetyped() {
        QCOMPARE(exerciseNamedIn("/* mine */\n  //exercise:  Tiled-Matmul\n"), "tiled-matmul");
        QCOMPARE(exerciseNamedIn("// Exercise: write a kernel that adds.\n"), "");
    }

    void makingAnExerciseReplacesNoOtherFile() {
        const Folder folder;
        const std::string source = folder.write("k.cl", "kernel void k(global int* y) { y[0] = 1; }");
        const ExerciseDraft draft{
            .job = {folder.write("job.toml",
                                 "schema = 2\nsource = 'k.cl'\n"
                                 "buffers = { y = { type = 'i32', count = 'n', output = true } }\n"
                                 "launches = [{ kernel = 'k', grid = 'n', arguments = ['y'] }]\n")},
            .source = {source},
            .starter = "kernel void k(global int* y) {}",
            .assignments = {"n=1,5"}};
        VERIFY_CONTAINS(thrownBy([&] { writeExercise(draft, folder.path("k.toml")); }), "would replace");
        QVERIFY(!QFile::exists(QString::fromStdString(folder.path("k.toml"))));

        const Exercise exercise = writeExercise(draft, folder.path("new/My One.toml"));
        QCOMPARE(exercise.name, "my-one");
        QCOMPARE(exercise.job.reference.text, "my-one-solution.cl:k");
        QCOMPARE(exercise.job.sizes.at(0).values.size(), 2U);
        QCOMPARE(exercise.job.launches.at(0).group.at(0).text, "256");
        QCOMPARE(writeExercise(draft, folder.path("new/reverse.toml")).name, "own-reverse");
    }

    void studentsAreNamedAfterFoldersOrFiles() {
        const Folder folder;
        writeFiles({{folder.path("c/a.b.cl.txt"), ""},
                    {folder.path("c/a.clark.cl.txt"), ""},
                    {folder.path("c/own/deep/x.cl"), ""},
                    {folder.path("elsewhere/x.cl"), ""},
                    {folder.path("c/z.class.pdf"), ""}});
        std::filesystem::create_directory(folder.path("c/empty"));
        std::filesystem::create_directory_symlink(folder.path("elsewhere"), folder.path("c/linked"));
        std::filesystem::create_symlink("gone", folder.path("c/lost.cl"));
        std::filesystem::copy_file(folder.path("elsewhere/x.cl"), folder.path("c/") + "m\xFC.cl");
        std::string names;
        for (const GradeRow& row : submissionsIn({folder.path("c")})) {
            names += row.student + ' ';
        }
        QCOMPARE(names, "a.b a.clark empty linked lost m\uFFFD own z.class ");
    }

    void gradesComeBackFromASpreadsheet() {
        const std::vector<GradeRow> rows{
            {.file = "=a.cl", .verdict = "passed", .sharePercent = 87, .medianUs = 1.5, .student = "+a"}};
        VERIFY_CONTAINS(formatGrades(rows), "\n2,'=a.cl,,passed,87,1.5,");
        QVERIFY(parseGrades(formatGrades(rows)) == rows);
        QVERIFY(parseGrades("Week 3;;\n\nStudent;File;Verdict;Share percent;Median "
                            "us;Mark\n'+a;'=a.cl;Passed;87%;1,5;A\n;;;\n") == rows);
        VERIFY_CONTAINS(thrownBy([] { parseGrades("file,verdict,share_percent\na,passed,much\n"); }),
                        "line 2");
        VERIFY_CONTAINS(thrownBy([] { parseGrades("schema,file,verdict\n3,a,passed\n"); }), "schema 3");
    }
};

KERNELSCOPE_SUITE(ExerciseFilesTest)
#include "exercise_files_test.moc"
