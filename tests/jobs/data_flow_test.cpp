#include "jobs/data_flow.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

struct FlowRow {
    const char* name;
    /// Those of the buffers a, b and c that steer.
    const char* steering;
    /// Of the kernel k, after `int i = get_global_id(0);`.
    std::string body;
    std::string before;
};

std::string kernelWith(const std::string& body) {
    return "kernel void k(global float* a, global int* b, global float* c, local float* tile, int n) {\n"
           "int i = get_global_id(0);\n" +
           body + "\n}\n";
}

QString steeringOf(const std::vector<std::string>& sources,
                   const std::vector<KernelCall>& calls = {{"k", {0, 1, 2, std::nullopt, std::nullopt}}}) {
    const std::vector<Influence> influences = influenceOfBuffers(sources, calls, 3);
    const auto steers = [&](std::size_t buffer) { return influences.at(buffer) == Influence::Steers; };
    return QString(steers(0) ? "a" : "") + (steers(1) ? "b" : "") + (steers(2) ? "c" : "");
}

std::string repeatedText(const std::string& text, int count) {
    return QByteArray::fromStdString(text).repeated(count).toStdString();
}

std::vector<FlowRow> harmlessRows() {
    return {
        {"saxpy", "", "if (i < n) c[i] = 2.5e-1f * a[i] + c[i] * .5f;"},
        {"relu with if", "", "if (a[i] > 0.f) c[i] = a[i]; else c[i] = 0;"},
        {"relu with ?:", "", "c[i] = a[i] > 0 ? a[i] : 0;"},
        {"generated", "", "float v = *(a+i); *((global float4*)(c+(i<<2))) = (float4)(v,v,(v<0.0f)?-v:v,1);"},
        {"byte offsets", "", "a = (global float*)((global char*)a + n); c[i] = ((global float4*)a)[i].s0;"},
        {"argmax", "",
         "for (int s = n; s > 0; s >>= 1) { if (a[i + s] > a[i]) { a[i] = a[i + s]; b[i] = b[i + s]; }"
         " barrier(CLK_GLOBAL_MEM_FENCE); }"},
        {"tiles", "",
         "local real t[4][4]; real sum[2] = {0, 0}; AT(i, 0) = vload4(i, a); barrier(1);"
         " for (int j = 0; j < 4; ++j) sum[j & 1] += AT(j, i); vstore4(sum[0], i, c);",
         "typedef float4 real;\n#define AT(y, x) t[y][x]"},
        {"softmax", "",
         "float m = -INFINITY; for (int j = 0; j < n; j++) m = fmax(m, a[j]);"
         " c[i] = exp(a[i] - sub_group_reduce_max(m)) * (M_PI_F) * m;"},
        {"cut-off", "", "int j; for (j = 0; j < n; j++) { if (a[j] > 9) continue; c[j] += a[j]; }"},
        {"bounded search", "", "for (int j = 0; j < n; j++) { if (a[j] > 0) { b[i] = j; break; } }"},
        {"own variables", "", "if (a[i] > 0) { int at = 2 * i; for (int j = 0; j < 2; j++) c[at + j] = 1; }"},
        {"early return", "", "barrier(1); if (a[i] < 0) return; i += n; c[i] = 1;"},
        {"scopes", "", "{ float v = a[i]; c[i] = f(v); } { int v = i; c[v] = 0; }",
         "float f(float i) { return i; }"},
        {"one helper for both", "", "c[twice(i)] = twice(a[i]);", "int twice(int v) { return 2 * v; }"},
        {"array field", "", "S s; s.at[1] = a[i]; c[i] = s.at[i & 1];", "typedef struct { float at[2]; } S;"},
        {"float atomic add", "",
         "int old, seen = b[0]; do { old = seen;"
         " seen = atomic_cmpxchg(b, old, as_int(as_float(old) + a[i])); } while (seen != old);"},
        {"compare_exchange", "",
         "int old = atomic_load(b); while (!atomic_compare_exchange_weak(b, &old, old + a[i])) {}"},
        {"counter only", "", "if (a[i] > 0) atomic_inc(b); printf(\"%f\", a[i]);"},
        {"two loop heads", "", "EACH(j) { c[j] = a[j]; }",
         "#if X\n#define EACH(j) for (int j = 0; j < n; j++)\n#else\n#define EACH(j) for (int j = n; "
         "j--;)\n#endif"},
    };
}

std::vector<FlowRow> addressRows() {
    return {
        {"gather", "b", "c[i] = a[b[i]];"},
        {"clamped", "a", "atomic_inc(&b[clamp((int)a[i], 0, 9) & 7]);"},
        {"sparse rows", "b", "for (int j = b[i]; j < b[i + 1]; j++) c[i] += a[j] * a[b[n + j]];"},
        {"pointer arithmetic", "b", "global float* p = a; p += b[i]; c[i] = *p;"},
        {"chosen pointer", "b", "*(b[i] ? a : c) = 1;"},
        {"local memory", "a", "tile[i] = a[i]; c[(int)tile[0]] = 1;"},
        {"two dimensions", "a", "int t[2][2]; int (*p)[2] = t; p[1][0] = a[i]; c[t[1][0]] = 1;"},
        {"field", "a", "S s = {.v = 0}; S* p = &s; p->v = a[i]; c[s.v] = 1;", "typedef struct { int v; } S;"},
        {"pointer in a struct", "b", "struct S s; s.p = b; c[s.p[i]] = 1;", "struct S { global int* p; };"},
        {"out parameter", "b", "int j; get(b, &j); c[j] = 1;",
         "void get(global int* p, int* v) { *v = *p; }"},
        {"through a buffer", "ab", "c[b[0]] = 1; b[i] = a[i];"},
        {"program variable", "b", "c[g] = 1; set(b[i]);", "global int g; void set(int v) { g = v; }"},
        {"table", "b", "c[i] = table[b[i]];", "constant float table[] = {1, 2};"},
        {"vload", "b", "c[i] = vload_half(b[i], a);"},
        {"vstore", "b", "int t[2]; vstore2(vload2(0, b), 0, t); c[t[0]] = 1;"},
        {"async length", "b", "async_work_group_copy(tile, a, b[0], 0);"},
        {"async values", "a", "async_work_group_copy(tile, a, n, 0); c[(int)*tile] = 1;"},
        {"image", "b", "write_imagef(c, (int2)(i, 0), read_imagef(a, s, (int2)(read_imagei(b, i).x, 0)));"},
        {"lane", "b", "c[i] = sub_group_broadcast(a[i], b[0]);"},
        {"group scan", "b", "c[work_group_scan_exclusive_add(b[i])] = a[i];"},
        {"character", "b", "c['a' & b[i]] = 1;"},
        {"frexp", "a", "int e; frexp(a[i], &e); c[e] = 1;"},
        {"unknown type", "b", "c[(index)*b] = 1;"},
    };
}

std::vector<FlowRow> controlRows() {
    return {
        {"compaction", "ab", "if (a[i] > 0) c[atomic_inc(b)] = 1;"},
        {"short circuit", "a", "int j = 0; a[i] > 0 && j++; c[j] = 1;"},
        {"switch", "b", "switch (b[i]) { case 1: i = 0; break; default: break; } c[i] = 1;"},
        {"binary search", "a",
         "int lo = 0; while (lo < n) { int m = (lo + n) / 2; if (a[m] < 1) lo = m + 1; else n = m; }"},
        {"chosen return", "a", "c[f(a[i])] = 1;", "int f(float v) { if (v > 0) return 1; return 0; }"},
        {"store after return", "a", "int j = 0; f(a[i], &j); c[j] = 1;",
         "void f(float v, int* j) { if (v) return; *j = 1; }"},
        {"count before break", "a",
         "int m = 0; for (int j = 0; j < n; j++) { m++; if (a[j] > 0) break; } c[m] = 1;"},
        {"endless break", "a", "for (;;) { if (a[i] > 0) break; }"},
        {"endless return", "a", "while (1) { if (a[i] > 0) return; }"},
        {"skipped break", "a", "while (1) { if (a[i] > 0) continue; break; }"},
        {"guarded endless loop", "a", "if (a[i] < 0) for (;;) {}"},
        {"goto", "a", "again: if (a[i] > 0) return; goto again;"},
        {"barrier", "a", "if (a[i] > 0) wait();", "void wait(void) { barrier(1); }"},
        {"barrier after return", "a", "if (a[i] > 0) return; barrier(1);"},
        {"lock", "b", "while (atomic_cmpxchg(b, 0, 1) != 0) {}"},
        {"guarded index", "ab", "if (a[i] > 0) c[b[i]] = 1;"},
    };
}

std::vector<FlowRow> preprocessorRows() {
    return {
        {"either definition", "b", "c[AT] = 1;", "#if X\n#define AT i\n#else\n#define AT b[i]\n#endif"},
        {"each pair of definitions", "b", "USE(GET);",
         "#define GET b[i]\n#define GET 0\n#define USE(v) c[0] = v\n#define USE(v) c[v] = 0"},
        {"pairs across statements", "b", "int j = GET; USE(j);",
         "#define GET b[i]\n#define GET 0\n#define USE(v) c[0] = v\n#define USE(v) c[v] = 0"},
        {"pasted name", "b", "CALL(N)(c, b[i]);",
         "#define N 1\n#define N 2\n#define JOIN(x, y) x##y\n#define CALL(n) JOIN(f, n)\n"
         "void f1(global float* p, int v) { *p = v; } void f2(global float* p, int v) { p[v] = 0; }"},
        {"variadic", "b", "c[ID(min(0, 1), b[i])] = 1;",
         "#define ID(...) /* two\nlines */ \\\n max(__VA_ARGS__)"},
        {"macro or function", "b", "put(c, b[i]);",
         "#if X\n#define put(p, v) *p = v\n#else\nvoid put(global float* p, int v) { p[v] = 0; }\n#endif"},
        {"chosen parameters", "b", "put(c, a[i], b[i]);",
         "void put(global float* p, float v\n#if X\n, int x\n#else\n, int y\n#endif\n) { p[y] = v; }"},
        {"chosen statement", "a", "if (a[i] > 0)\n#if X\nc[0] = 1;\n#else\ni++;\n#endif\nc[i] = 1;"},
        {"chosen value", "abc", "i =\n#if X\n0;\n#else\nb[0];\n#endif\nc[i] = 1;"},
        {"unbalanced", "abc", "#if X\nif (n) {\n#else\nif (i) {\n#endif\n}"},
    };
}

std::vector<FlowRow> doubtRows() {
    std::string doubling = "#define M0 1\n";
    for (int level = 1; level <= 40; ++level) {
        doubling +=
            "#define M" + std::to_string(level) + repeatedText(" +M" + std::to_string(level - 1), 2) + '\n';
    }
    return {
        {"asm", "b", "asm volatile(\"mov.b32 %0, %1;\" : \"=r\"(n) : \"r\"(b[0])); c[0] = a[0];"},
        {"shfl", "b", R"(asm volatile("shfl.idx.b32 %0, %1, %2, 31;" : "=r"(c[i]) : "r"(a[i]), "r"(b[i]));)"},
        {"unknown function", "b", "mystery(b); c[i] = a[i];"},
        {"array typedef", "abc", "Pair p; p[0] = b[i]; c[p[0]] = 1;", "typedef int Pair[2];"},
        {"syntax error", "abc", "c[i] = = 1;"},
        {"recursion", "abc", "f();", "void f(void) { f(); }"},
        {"deep brackets", "abc", "c[i] = " + repeatedText("(", 9999) + "1" + repeatedText(")", 9999) + ";"},
        {"huge expansion", "abc", "c[i] = M40;", doubling},
    };
}

} // namespace

class DataFlowTest : public QObject {
    Q_OBJECT

private slots:
    void steeringBuffersAreFound_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("steering");
        for (const auto& rows :
             {harmlessRows(), addressRows(), controlRows(), preprocessorRows(), doubtRows()}) {
            for (const FlowRow& row : rows) {
                QTest::newRow(row.name)
                    << QString::fromStdString(row.before + '\n' + kernelWith(row.body)) << row.steering;
            }
        }
    }

    void steeringBuffersAreFound() {
        QFETCH(const QString, source);
        QFETCH(const QString, steering);
        QCOMPARE(steeringOf({source.toStdString()}), steering);
    }

    void aMaskGuardsAndWhatRaisesALoopsFlagSteers() {
        using enum Influence;
        const std::vector sources{kernelWith("if (b[i]) c[0] = a[i * n];")};
        const std::vector<KernelCall> calls{{"k", {0, 1, 2, std::nullopt, std::nullopt}}};
        QVERIFY(influenceOfBuffers(sources, calls, 3) == (std::vector{Results, Guards, Results}));
        QVERIFY(influenceOfBuffers(sources, calls, 3, std::array{std::size_t{2}}) == std::vector(3, Steers));
    }

    void valuesFlowFromCallToCall() {
        const std::vector<std::string> sources{
            "kernel void copy(global T* in, global T* out) { *out = *in; }"
            "kernel void use(global T* at, global T* out) { out[*at] = 1; }",
            "#define T int"};
        QCOMPARE(steeringOf(sources, {{"use", {1, 2}}, {"copy", {0, 1}}}), "ab");
        QCOMPARE(steeringOf(sources, {{"use", {1, 2}}, {"copy", {1, 0}}}), "b");
        QCOMPARE(steeringOf(sources, {{"missing", {1}}, {"copy", {0, 1}}}), "ab");
        QCOMPARE(steeringOf(sources, {{"copy", {2}}}), "c");
    }

    void namesAreFollowedThroughFunctionsAndMacros() {
        const std::vector<std::string> sources{"#define JOIN(x, y) x##y\n#define ROOT native_sqrt\n"
                                               "float f1(float v) { return ROOT(v); } void g() { unused(); }",
                                               kernelWith("c[i] = JOIN(f, 1)(a[i]);")};
        const std::set<std::string> names = namesUsedBy(sources, "k");
        QVERIFY(names.contains("native_sqrt") && names.contains("ROOT") && names.contains("tile"));
        QVERIFY(!names.contains("unused") && !names.contains("1"));
        QVERIFY(namesUsedBy(sources, "missing").contains("unused"));
    }
};

KERNELSCOPE_SUITE(DataFlowTest)
#include "data_flow_test.moc"
