// The scanner of C source, the directives that are read with it, and languages.

#include "base/includes.hpp"
#include "base/language.hpp"
#include "base/tokens.hpp"
#include "jobs/file/job_loader.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class SourceTextTest : public QObject {
    Q_OBJECT

    static std::string spaced(std::span<const std::string_view> words) {
        return fmt::to_string(fmt::join(words, " "));
    }

private slots:
    void tokensAreThoseOfC() {
        QCOMPARE(spaced(tokensOf("a<<=b>>1||c->d##e;")), "a <<= b >> 1 || c -> d ## e ;");
        QCOMPARE(spaced(tokensOf("1.5e-3f-.5+0x1p+2-v.s0")), "1.5e-3f - .5 + 0x1p+2 - v . s0");
        QCOMPARE(spaced(tokensOf("f('\"', '\\'', \"a\\\"//b\") /* c */ d // e")), "f ( '\"' , '\\'' , ) d");
    }

    void whatIsNeverClosedEndsQuietly() {
        QCOMPARE(spaced(tokensOf("#error don't\na \"b\nc /* d\ne")), "# error don a c");
        QCOMPARE(spaced(tokensOf("a '\\")), "a");
    }

    void aDirectiveEndsWithItsLine() {
        const auto directiveOf = [](std::string_view source) {
            const std::vector<std::string_view> tokens = tokensOf(source);
            return spaced(directiveAtStartOf(tokens));
        };
        QCOMPARE(directiveOf("#define A 1\nb"), "# define A 1");
        QCOMPARE(directiveOf("#define A \\\r\n 1 /* \n */ + 2 // \\\n + 3\nb"), "# define A 1 + 2 + 3");
        QCOMPARE(directiveOf("#define A \"\\\"/*\"\nb"), "# define A");
        QCOMPARE(directiveOf("#error don't\nb"), "# error don");
    }

    void includesAreFoundEvenInComments() {
        const PossibleIncludes found =
            possibleIncludesOf("#include \"a.h\"\n # /* c */ include <b//c.h>\n// #include \"old.h\"\n"
                               "#if __has_include (<d.h>)\n#include_next <no.h>\n// We #include nothing.");
        QCOMPARE(spaced(found.names), "a.h b//c.h old.h d.h");
        QVERIFY(!found.includesByMacro);
        QVERIFY(possibleIncludesOf("/* c */ #include NAME").includesByMacro);
        QVERIFY(possibleIncludesOf("#if __has_include(NAME)").includesByMacro);
        QVERIFY(includedFile(" #include \"a.h\" // b") == "a.h");
        QVERIFY(includedFile("// #include \"a.h\"").empty());
    }

    void lineMarksAreReadAndSwitchedOff() {
        const std::string source = "a\n#line 7 \"my file.cl\"\nb\n#line 3\nc\n#lines";
        const std::vector<SourceLine> origins = originsOfLines(source);
        QVERIFY(origins.at(1) == (SourceLine{"(defines)", 1}));
        QVERIFY(origins.at(3) == (SourceLine{"my file.cl", 7}));
        QCOMPARE(withoutLineMarks(source), "a\n// #line 7 \"my file.cl\"\nb\n// #line 3\nc\n#lines");
    }

    void aSourceHasALanguage() {
        QVERIFY(hasSourceEnding("folder/k.CL") && !hasSourceEnding("k.cl.toml"));
        const CustomSource header{"kernels.h"};
        const Language& language = header.language();
        QCOMPARE(language.fileFilter(), "OpenCL C (*.cl)");
        QCOMPARE(language.typeName(ElementType::U16, 4), "ushort4");
        QCOMPARE(language.numberTypes.size(), 66U);
        QVERIFY(language.numberTypes.contains("half3"));
    }

    void aSourceIsNotTakenForAJobFile() {
        for (const char* name : {"k.cl", "k.CU"}) {
            VERIFY_CONTAINS(thrownBy([&] { readJobFile({name, ""}, {}); }),
                            "is a source, and not a job file");
        }
    }
};

KERNELSCOPE_SUITE(SourceTextTest)
#include "source_text_test.moc"
