// Types, groups and includes are what the compiler makes of them.

#include "formats/source_file.hpp"
#include "opencl/signatures.hpp"
#include "support/job_fixture.hpp"

#include <QDir>

using namespace kernelscope;
using namespace kernelscope::test;

class CompilerFactsTest : public JobFixture {
    Q_OBJECT

    /// A job whose kernel must write 7 to the one element of y.
    Result runSeven(const std::string& head, const std::string& value, const std::string& keys = "") {
        writeNpy("seven.npy", std::vector{7});
        return run(fmt::format("{}\nkernel void k(global int* y) {{ *y = {}; }}", head, value),
                   keys + "\nbuffers.y.expect = 'seven.npy'\nlaunches = [{ kernel = 'k', grid = 1, arguments "
                          "= ['y'] }]");
    }

    /// The fields of what the kernel's parameter points to, as "name:type@offset".
    std::string fieldsOf(const std::string& head, const std::string& parameter = "global S* s") {
        const CustomSource source =
            readSource(folder.path("k.cl"), fmt::format("{}\nkernel void k({}) {{}}", head, parameter));
        const auto signatures = signaturesIn(device, source.text, "-cl-kernel-arg-info", source.includes);
        std::vector<std::string> fields;
        for (const RecordField& field : signatures.at(0).parameters.at(0).type.fields) {
            fields.push_back(fmt::format("{}:{}@{}", field.name, nameOf(field.type), field.offset));
        }
        return fmt::to_string(fmt::join(fields, " "));
    }

private slots:
    void aStructsFieldsAreFound() {
        QCOMPARE(fieldsOf("typedef struct { float x; } Before, S, After;"),
                 fieldsOf("typedef struct { float x; } S;"));
        QCOMPARE(fieldsOf("typedef struct { char c; /* int no; */ float3 at; unsigned short a, b[2]; } S;"),
                 "c:i8@0 at[0]:f32@16 at[1]:f32@20 at[2]:f32@24 a:u16@32 b[0]:u16@34 b[1]:u16@36");
        QCOMPARE(fieldsOf("#define N 2\n#define REAL float\nstruct In { uchar id; REAL w; };\n"
                          "struct Out { struct In near[N]; struct { long m[2][1]; } own; };",
                          "global const struct Out* s"),
                 "near[0].id:u8@0 near[0].w:f32@4 near[1].id:u8@8 near[1].w:f32@12 own.m[0][0]:i64@16 "
                 "own.m[1][0]:i64@24");
        std::ignore =
            folder.write("s.h", "#ifndef S_H\n#define S_H\n#ifdef WIDE\ntypedef long real;\n#else\n"
                                "typedef int real;\n#endif\ntypedef real Two[2];\ntypedef struct T S;\n"
                                "struct __attribute__((packed)) T { char c; Two t; };\n#endif");
        QCOMPARE(fieldsOf("#include \"s.h\""), "c:i8@0 t[0]:i32@1 t[1]:i32@5");
        QCOMPARE(fieldsOf("typedef struct { int min, length; } S;"), "min:i32@0 length:i32@4");
        QCOMPARE(fieldsOf("typedef struct { int a; } S;", "S s"), "");
    }

    void aStructInDoubtHasNoFields() {
        for (const char* head :
             {"typedef union { int a; float b; } S;",
              "typedef struct { int a; union { int b; float c; } u; } S;",
              "typedef union { int b; } U; typedef struct { int a; U u; } S;",
              "typedef struct { int a; char b;\n#if 1\nchar c;\n#endif\n} S;",
              "#if 0\ntypedef struct { int a; } S;\n#else\ntypedef struct { int a, b; } S;\n#endif",
              "#if 0\ntypedef struct { int a; } S;\n#endif\n#define M(T) typedef struct {int a,b;} T;\nM(S)",
              "#define MORE char c;\ntypedef struct { int a; MORE char b; } S;",
              "#define MORE char c; char\ntypedef struct { int a; MORE b; } S;",
              "#define b b, c\ntypedef struct { int a; char b; } S;", "typedef struct { int a[5000]; } S;"}) {
            QVERIFY2(fieldsOf(head).empty(), head);
        }
    }

    void typesAreSeenThroughTypedefsAndMacros() {
        const auto parameters = signaturesIn(device, R"(
            typedef double real;  typedef real again;  typedef short3 triple;  typedef global uint* row;
            typedef struct { char c; long l; } Pair;  struct Unknown;  enum Mode { Fast };
            #define float half
            kernel void k(again a, global const triple* b, row c, Pair d, global struct Unknown* e, enum Mode f,
                          global float* g) {})",
                                             "-cl-kernel-arg-info", {})
                                    .at(0)
                                    .parameters;
        QVERIFY(parameters.at(0).type.element == ElementType::F64);
        QVERIFY(parameters.at(1).type.element == ElementType::I16 && parameters[1].type.width == 3 &&
                parameters[1].type.bytes == 8);
        QVERIFY(parameters.at(2).type.element == ElementType::U32 && parameters[2].isPointer());
        QVERIFY(!parameters.at(3).type.element && parameters[3].type.bytes == 16);
        QCOMPARE(parameters.at(4).type.bytes, 0U);
        QCOMPARE(parameters.at(5).type.bytes, 4U);
        QVERIFY(parameters.at(6).type.element == ElementType::F16);
    }

    void aMisfitIsRefusedWithBothSides() {
        const auto refusalOf = [&](const char* parameter, const char* argument) {
            return thrownBy([&] {
                run(fmt::format(
                        "typedef double real; typedef struct {{ float a[4]; }} Four; kernel void k({}) {{}}",
                        parameter),
                    fmt::format("buffers.x = {{ type = 'f32', count = 8 }}\n"
                                "launches = [{{ kernel = 'k', grid = 1, arguments = [{}] }}]",
                                argument));
            });
        };
        VERIFY_CONTAINS(refusalOf("global real* x", "'x'"), "its type must be f64, not f32");
        VERIFY_CONTAINS(refusalOf("global half* x", "'x'"), "its type must be f16, not f32");
        VERIFY_CONTAINS(refusalOf("Four x", "{ struct = [['f32', 1]] }"),
                        "it takes 16 bytes, and the job gives 4");
        VERIFY_CONTAINS(refusalOf("int x", "0.25"), "0.25, which i32 does not hold");
        VERIFY_CONTAINS(refusalOf("int4 x", "[1, 2]"), "a list of 4 numbers");
        VERIFY_CONTAINS(refusalOf("read_only image2d_t x", "'x'"), "give it a buffer with image");
    }

    void theRequiredGroupIsTheAutomaticOne() {
        const std::string kernel =
            "#define G 8\nkernel __attribute__((reqd_work_group_size(G, G, 1))) void k() {}";
        const std::string job = "launches = [{ kernel = 'k', grid = [60, 64] }]";
        const Result automatic = run(kernel, job);
        QVERIFY(automatic.group() == (Extent{8, 8}) && automatic.grid() == (Extent{64, 64}));
        const Result other = run(kernel, job, {.groups = "64"});
        VERIFY_STATUS(other, Status::Unsupported);
        VERIFY_CONTAINS(other.message, "k requires a group of 8x8");
    }

    void includesAreThePreprocessors() {
        QVERIFY(QDir().mkpath(QString::fromStdString(folder.path("my inc"))));
        std::ignore = folder.write("h.h", "#define V 7");
        std::ignore = folder.write("bad.h", "/* */ not C");
        std::ignore = folder.write("my inc/far.h", "#include \"near.h\"");
        std::ignore = folder.write("my inc/near.h", "#define V 7");
        for (const char* head :
             {"#if 0\n#include \"h.h\"\n#else\n#include \"h.h\"\n#endif",
              "/*\n#include \"bad.h\"\n*/\n#include \"h.h\"", "#define NAME \"h.h\"\n#include NAME"}) {
            VERIFY_STATUS(runSeven(head, "V"), Status::Passed);
        }
        VERIFY_STATUS(runSeven("#include <far.h>", "V", "options = ['-I', 'my inc']"), Status::Passed);
        VERIFY_STATUS(runSeven("#include \"my inc/../h.h\"", "V"), Status::Passed);
        QVERIFY(QDir().mkpath(QString::fromStdString(folder.path("my inc/deep"))));
        std::ignore = folder.write("my inc/deep/up.h", "#include \"../near.h\"");
        QVERIFY(QFile::link("my inc/deep", QString::fromStdString(folder.path("link"))));
        VERIFY_STATUS(runSeven("#include \"link/up.h\"", "V"), Status::Passed);
        std::ignore = folder.write("h.h", "#define V 8");
        VERIFY_STATUS(runSeven("#define NAME \"h.h\"\n#include NAME", "V"), Status::Mismatch);
        VERIFY_CONTAINS(runSeven("#include \"bad.h\"", "7").message, "bad.h:1:");
    }

    void aCommentOnIncludingTakesInNoFiles() {
        std::ignore = folder.write("near.h", "");
        const auto count = [&](const char* text) {
            return readSource(folder.path("k.cl"), text).includes.texts.size();
        };
        QCOMPARE(count("// Load it with the preprocessor's #include (C++11)\n"), 0U);
        QVERIFY(count("\n/* first */ #include NAME\n") > 0);
    }

    void theKernelGetsTheNumberThatTheJobMeans() {
        VERIFY_STATUS(
            runSeven(
                "", "A == 1024 && B == 64 && 2 * C == 6 ? (T)7 : 0",
                "options = ['-D', 'T=unsigned int']\nparameters = { A = '2^10', B = '064', C = '1 + 2' }"),
            Status::Passed);
    }

    void cudaIsNamedWithOpenclsWords() {
        const Result row = run("__global__ void k(float* y) { y[threadIdx.x] = 0; __syncthreads(); }",
                               "launches = [{ kernel = 'k', grid = 1 }]", {}, "");
        VERIFY_STATUS(row, Status::BuildFailed);
        for (const char* part :
             {"the source is CUDA", "for threadIdx: get_local_id(0)", "for __syncthreads: barrier("}) {
            VERIFY_CONTAINS(row.message, part);
        }
    }
};

KERNELSCOPE_SUITE(CompilerFactsTest)
#include "compiler_facts_test.moc"
