#include "jobs/file/draft.hpp"
#include "jobs/file/frozen_copy.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/file/kernel_reading.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class DraftTest : public QObject {
    Q_OBJECT

private slots:
    void aFrozenCopyBringsWhatItsKernelReaches() {
        const auto source = R"(#include "shared.h"
#ifndef TILE
#define TILE 16
#endif
#define SCALE 2.5f
#define UNUSED 1
typedef struct { float scaled; } Pair;
enum { Low, High = 3 };
constant float weights[2] = {1, SCALE};
float scaled(float v) { return v * weights[High - 3]; }
kernel void other(global float* y) { *y = UNUSED; }
kernel __attribute__((reqd_work_group_size(TILE, 1, 1)))
void k(global Pair* p) { p->scaled = scaled(1); })";
        QCOMPARE(frozenCopy(source, "k", "_0"), R"(#define SCALE_0 2.5f
typedef struct { float scaled; } Pair_0;
enum { Low_0, High_0 = 3 };
constant float weights_0[2] = {1, SCALE_0};
float scaled_0(float v) { return v * weights_0[High_0 - 3]; }
kernel __attribute__((reqd_work_group_size(TILE, 1, 1)))
void k_0(global Pair_0* p) { p->scaled = scaled_0(1); }
)");
        QCOMPARE(frozenCopy("#define MAKE(name) kernel void name() {}\nMAKE(k)", "k", "_0"), "");
    }

    void readsAndWritesAreToldApart_data() {
        QTest::addColumn<QString>("use");
        const std::map<const char*, const char*> rows{{"q[p[0]] = p[1] == 2;", "r"},
                                                      {"p[q[0]].x = 1;", "w"},
                                                      {"p[0] += 1;", "rw"},
                                                      {"*p++ = 1;", "w"},
                                                      {"*(p + 1) = a * p[0];", "rw"},
                                                      {"p->x = s.p[0];", "w"},
                                                      {"((global int4*)p)[0] = 1;", "w"},
                                                      {"global int* row = &p[9]; row[0] = 1;", "w"},
                                                      {"vstore4(vload4(0, q), 0, p + 4);", "w"},
                                                      {"vstore4(vload4(0, p), 0, q);", "r"},
                                                      {"atomic_inc(&p[1]);", "rw"},
                                                      {"put(p, q + 1);", "r"},
                                                      {"put(q, p + 1);", "w"},
                                                      {"/* p[0] = 1; */ q[0] = 3 & p[0];", "r"},
                                                      {"if (q[0]) *p = 1;", "w"}};
        for (const auto& [body, use] : rows) {
            QTest::newRow(body) << use;
        }
    }

    void readsAndWritesAreToldApart() {
        QFETCH(const QString, use);
        const std::string source =
            fmt::format("void put(global int* from, global int* to) {{ *to = *from; }}\n"
                        "kernel void k(global int* p, global int* q) {{ {} }}",
                        QTest::currentDataTag());
        const ParameterUse found = readKernel(source, "k", {"p"}).uses.at(0);
        QCOMPARE(QString(found.isRead ? "r" : "") + (found.isWritten ? "w" : ""), use);
    }

    void aDraftFollowsTheKernelAndMarksItsGuesses() {
        const auto pointer = [](const char* name, ElementType type, std::uint64_t width) {
            return KernelSignature::Parameter{.name = name,
                                              .typeName = "real*",
                                              .space = AddressSpace::Global,
                                              .type = TypeFacts::of(type, width)};
        };
        const auto number = [](const char* name) {
            return KernelSignature::Parameter{
                .name = name, .typeName = "int", .type = TypeFacts::of(ElementType::I32, 1)};
        };
        KernelSignature kernel{"k",
                               {pointer("out", ElementType::F64, 2), pointer("in", ElementType::F16, 1),
                                number("inOffset"), number("height")}};
        kernel.requiredGroup = Extent{8, 4};
        JobFile draft = draftJob(kernel,
                                 {"k.cl", "int row() { return get_global_id(1); }\n"
                                          "kernel void k(real* out, real* in) { out[row()] = in[0]; }"},
                                 {});
        draft.sources = {{"k.cl"}};
        const QString text = QString::fromStdString(formatJobFile(draft));
        const JobFile job = parseJobFile(text.toStdString(), "k.toml");
        QVERIFY(job.buffers.at(0).role == BufferRole::Output && !job.buffers[0].isFilled() &&
                job.buffers.at(1).role == BufferRole::Input);
        for (const char* part : {R"(type = "f64" shape = ["H", "W", 2] # a guess output = true # a guess)",
                                 R"(type = "f16")", R"(grid = ["W", "H"] # a guess)", "group = [8, 4]",
                                 R"(0, # inOffset: a guess "H", # height: a guess)"}) {
            VERIFY_CONTAINS(text.simplified().toStdString(), part);
        }
    }
};

KERNELSCOPE_SUITE(DraftTest)
#include "draft_test.moc"
