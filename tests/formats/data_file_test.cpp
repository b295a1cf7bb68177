#include "formats/data_file.hpp"
#include "formats/npy.hpp"
#include "support/support.hpp"

#include <QBuffer>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

using Values = std::vector<double>;

HostArray arrayFrom(const std::string& bytes, const std::string& column = "") {
    QBuffer file;
    file.setData(QByteArray::fromStdString(bytes));
    file.open(QIODevice::ReadOnly);
    return readData(file, column);
}

Values valuesFrom(const std::string& bytes, const std::string& column = "") {
    const HostArray array = arrayFrom(bytes, column);
    return array.view().visit([](auto values) { return Values(values.begin(), values.end()); });
}

std::string errorFrom(const std::string& bytes, const std::string& column = "") {
    return thrownBy([&] { arrayFrom(bytes, column); });
}

std::string npy(const std::string& header, const std::vector<char>& data, char version = 1) {
    std::string length(version == 1 ? 2 : 4, '\0');
    length[0] = static_cast<char>(header.size());
    return std::string(npyMagic) + version + '\0' + length + header + std::string(data.begin(), data.end());
}

} // namespace

class DataFileTest : public QObject {
    Q_OBJECT

private slots:
    void readsTheSameNumbersHoweverTheyAreSaved_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("column");
        QTest::newRow("lines") << "1.5\n-2\n3e1\n" << "";
        QTest::newRow("one row") << "1.5, -2, +30" << "";
        QTest::newRow("Python's list") << "[1.5, -2, 30]" << "";
        QTest::newRow("NumPy's print") << "[[ 1.5]\n [-2. ]\n [30. ]]" << "";
        QTest::newRow("NumPy's repr") << "array([ 1.5, -2. ,\n       30. ], dtype=float32)" << "";
        QTest::newRow("NumPy's scalars") << "[np.float64(1.5), np.float64(-2.0), np.float64(30.0)]" << "";
        QTest::newRow("pandas' to_csv") << ",0\n0,1.5\n1,-2.0\n2,30.0\n" << "";
        QTest::newRow("pandas' print") << "0     1.5\n1    -2.0\n2    30.0\n" << "";
        QTest::newRow("pandas' frame") << ",v\n4,1.5\n7,-2.0\n9,30.0\n" << "";
        QTest::newRow("pandas' named index") << "        v\nidx\n0     1.5\n1    -2.0\n2    30.0\n" << "";
        QTest::newRow("spaces") << "1.5   -2\n30\n" << "";
        QTest::newRow("blank rows and CRLF")
            << QString(QChar::ByteOrderMark) + "\r\n1.5\r\n\r\n-2\r\n30" << "";
        QTest::newRow("title and heading") << "Readings of 2024\n\nunit price\n1.5\n-2\n30\n" << "";
        QTest::newRow("comments") << "# x\n1.5\n# more\n-2\n30\n" << "";
        QTest::newRow("named") << "id,Price\n1,1.5\n2,-2\n3,30\n" << "price";
        QTest::newRow("numbered") << "1,1.5\n2,-2\n3,30\n" << "2";
        QTest::newRow("only numeric") << "name,price\n\"a, b\",1.5\nc,-2\nd,30\n" << "";
        QTest::newRow("semicolons") << "Prices;;\n;;\nid;price;note\n1;1,5;x\n2;-2;\n3;30,0;y\n;;\n"
                                    << "price";
        QTest::newRow("tabs") << "id\tunit price\n1\t1,5\n2\t-2\n3\t30\n" << "Unit Price";
        QTest::newRow("one column of decimal commas") << "price\n1,5\n-2\n30,0\n" << "";
        QTest::newRow("a footer") << "a,b\nx,1.5\ny,-2\nz,30\n,\nSource: the shop,\nAll rights reserved\n"
                                  << "";
        QTest::newRow("a padded title") << "Prices 2024,\nitem,price\nx,1.5\ny,-2\nz,30\n" << "";
        QTest::newRow("a title with a comma") << "Prices, in euros\nitem,price\nx,1.5\ny,-2\nz,30\n" << "";
        QTest::newRow("facts above the header") << "Author,Ann\n\nitem,price\nx,1.5\ny,-2\nz,30\n" << "";
        QTest::newRow("a title and no header") << "Prices\nx,1.5\ny,-2\nz,30\n" << "";
        QTest::newRow("a heading with a year") << "2024 sales\n1.5\n-2\n30\n" << "";
        QTest::newRow("a heading with a digit") << "item,Q1\nx,1.5\ny,-2\nz,30\n" << "";
        QTest::newRow("a heading like a value") << "item,<5\nx,1.5\ny,-2\nz,30\n" << "<5";
        QTest::newRow("a title above a row") << "Readings of May 2024\n1.5 -2 30\n" << "";
        QTest::newRow("a quoted blank row") << "Prices\n\"\"\nprice\n1.5\n-2\n30\n" << "";
        QTest::newRow("Excel's hint") << "sep=,\nx,1.5\ny,-2\nz,30\n" << "";
        QTest::newRow("a title above a list") << "2024 readings, run 3\n[1.5, -2, 30]\n" << "";
        QTest::newRow("Markdown") << "|item|price|\n|---|--:|\n|x|1.5|\n|y|-2|\n|z|30|\n" << "";
        QTest::newRow("a label of two lines") << "item,price\n\"x,\ny\",1.5\ny,-2\nz,30\n" << "";
        QTest::newRow("a semicolon in a label") << "item,price\nA&nbsp;,1.5\nb,-2\nc,30\n" << "";
        QTest::newRow("labels with a hash") << "order,price\n#1,1.5\n# void,9\n#2,-2\n#3,30\n" << "";
        QTest::newRow("a row commented out") << "id,price\n1,1.5\n#2,9\n3,-2\n4,30\n" << "price";
        QTest::newRow("commented heading") << "# t price\n0 1.5\n1 -2\n2 30\n" << "price";
    }

    void readsTheSameNumbersHoweverTheyAreSaved() {
        QFETCH(const QString, text);
        QFETCH(const QString, column);
        QCOMPARE(valuesFrom(text.toStdString(), column.toStdString()), (Values{1.5, -2, 30}));
    }

    void namesTheCauseOfDoubt() {
        VERIFY_CONTAINS(errorFrom(",v\n0,1.5\n1,\n2,\n3,\n4,\n5,2\n"), "line 3: a value is missing");
        VERIFY_CONTAINS(errorFrom("v\n1.5\n\"\"\n2.5\n"), "line 3: a value is missing");
        VERIFY_CONTAINS(errorFrom("[   0    1    2 ... 1997 1998 1999]"), "left out");
        VERIFY_CONTAINS(errorFrom("1,5\n2,5\n"), "decimal comma or a separator");
        VERIFY_CONTAINS(errorFrom("n\n1,000\n2,500\n"), "group thousands");
        VERIFY_CONTAINS(errorFrom("a;b\nx;250\ny;1.567\n"), "line 3: in \"1.567\" the point may be");
        VERIFY_CONTAINS(errorFrom("a,b\nx,$1.50\ny,$2\n", "b"), "alone in their cells; line 3");
        VERIFY_CONTAINS(errorFrom("a,b\n1,2\n3,4\n"), "a, b");
        VERIFY_CONTAINS(errorFrom("a,b\n1,2\n3,4\n", "c"), "no column \"c\"");
        VERIFY_CONTAINS(errorFrom("a,b\nx,2\ny,4\nTotal,6\n"), "line 4: this row looks like a total");
        VERIFY_CONTAINS(errorFrom("hello\nworld\n"), "no numbers");
        VERIFY_CONTAINS(errorFrom(""), "no numbers");
    }

    void aCellThatIsNoNumberNeverBecomesOne() {
        VERIFY_CONTAINS(errorFrom("v\n1\n2x\n3\n"), "line 3");
        VERIFY_CONTAINS(errorFrom("v\nN/A\n2\n3\n"), "line 2");
        VERIFY_CONTAINS(errorFrom("a,b\n1,2\n3,\n5,6\n", "b"), "line 3: a value is missing");
    }

    void aFirstValueIsNeverTakenForAHeading() {
        for (const char* value :
             {"$10", "10%", "10 %",  "10 kg", "€ 10", "USD 10", "(10)", "~10", "<5",   "'10", "1O",
              "O.5", "l0",  "1'000", "=A1*2", "N/A",  "n.a.",   "#NV",  "TBD", "１０", "--"}) {
            VERIFY_CONTAINS(errorFrom(fmt::format("{}\n20\n30\n", value)), "line 1: ");
            VERIFY_CONTAINS(errorFrom(fmt::format("price\n{}\n20\n30\n", value)), "line 2: ");
            VERIFY_CONTAINS(errorFrom(fmt::format("apple,{}\npear,20\nplum,30\n", value)), "line 1: ");
            for (const char* column : {"", "2", "price"}) {
                VERIFY_CONTAINS(
                    errorFrom(fmt::format("item,price\napple,{}\npear,20\nplum,30\n", value), column),
                    fmt::format("line 2: \"{}\" is not a number", value));
            }
        }
    }

    void noRowIsDropped_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("error");
        QTest::newRow("a word") << "item,price\napple,ten\npear,20\nplum,30\n" << "line 2: \"ten\"";
        QTest::newRow("unnamed labels") << ",price\napple,ten\npear,20\nplum,30\n" << "line 2: \"ten\"";
        QTest::newRow("a quoted heading") << "item,\"price, net\"\na,ten\nb,2\nc,3\n" << "line 2: \"ten\"";
        QTest::newRow("two words") << "Prices\nitem;price\na;ten\nb;six\nc;2\nd;3\n" << "line 3: \"ten\"";
        QTest::newRow("a word among spaces") << "item price\napple ten\npear 20\nplum 30\n"
                                             << "line 2: \"ten\"";
        QTest::newRow("a word among numbers") << "1 2 x\n4 5 6\n7 8 9\n" << "line 1: \"x\"";
        QTest::newRow("a word beside a date") << "2024-01-01,shut\n2024-01-02,2\n2024-01-03,3\n" << "line 1";
        QTest::newRow("empty first") << "item,price\napple,\npear,20\nplum,30\n"
                                     << "line 2: a value is missing";
        QTest::newRow("short first") << "item,price\napple\npear,20\nplum,30\n"
                                     << "line 2: a value is missing";
        QTest::newRow("empty, no header") << "apple,\npear,20\nplum,30\n" << "line 1: a value is missing";
        QTest::newRow("empty last") << "item,price\napple,10\npear,20\nplum,\n"
                                    << "line 4: a value is missing";
        QTest::newRow("short last") << "item,price\napple,10\npear,20\n\nplum 30\n"
                                    << "line 5: a value is missing";
        QTest::newRow("quoted empty last") << "v\n1\n2\n\"\"\n" << "line 4: a value is missing";
        QTest::newRow("another separator") << "a;1\nb,2\nc,3\nd,4\ne,5\n" << "line 1";
        QTest::newRow("a label with a hash") << "order,price\n#1,10\n#2,$20\n#3,30\n" << "line 3";
        QTest::newRow("only a hash label") << "order,price\n#1,10\n#2,\n#3,30\n" << "line 3";
        QTest::newRow("an open quote") << "item,price\na,1\n\"b,2\nc,3\n\"d\",4\ne,5\n" << "line 3: a quote";
        QTest::newRow("before a list") << "5\n[1, 2, 3]\n" << "line 1: this is a printed list";
        QTest::newRow("a gap in a list") << "[1, , 3]" << "follows a missing value";
        QTest::newRow("an error in a list") << "[1,\n#N/A,\n3]" << "line 2";
        QTest::newRow("a keyword in a list") << "[1, x=2, 3]" << "\"x\" is not a number";
    }

    void noRowIsDropped() {
        QFETCH(const QString, text);
        QFETCH(const QString, error);
        VERIFY_CONTAINS(errorFrom(text.toStdString()), error.toStdString());
    }

    void textKeepsEveryDigit() {
        QCOMPARE(valuesFrom("a;b\nx;1\u00A0200,5\ny;1.000,25\n"), (Values{1200.5, 1000.25}));
        QCOMPARE(valuesFrom("a;b\n0,5;250\n1;1.567\n", "b"), (Values{250, 1567}));
        QCOMPARE(valuesFrom("a;b\n0.5;250\n1;1.567\n", "b"), (Values{250, 1.567}));
        QVERIFY(arrayFrom("1 2 -3").type() == ElementType::I32);
        QVERIFY(arrayFrom("1 2.0").type() == ElementType::F64);
        QCOMPARE(arrayFrom("-1 9007199254740993").view().as<std::int64_t>()[1], 9007199254740993);
        QVERIFY(arrayFrom("1 18446744073709551615").type() == ElementType::U64);
    }

    void readsTextLongerThanOnePiece() {
        std::string text = "i;v\r\n";
        Values expected;
        for (int index = 0; index < 30000; ++index) {
            text += fmt::format("{0};{0},5\r\n", index);
            expected.push_back(index + 0.5);
        }
        QVERIFY(valuesFrom(text, "v") == expected);
        VERIFY_CONTAINS(errorFrom(text + "1;x\r\n", "v"), "line 30002");
    }

    void readsNpyInAnyOrder() {
        QCOMPARE(
            valuesFrom(npy("{'descr': '>i2', 'fortran_order': False, 'shape': (2,), }", {1, 2, -1, -2}, 2)),
            (Values{258, -2}));
        QCOMPARE(valuesFrom(npy("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }",
                                {1, 4, 2, 5, 3, 6}, 3)),
                 (Values{1, 2, 3, 4, 5, 6}));
        QCOMPARE(valuesFrom(npy("{'descr': '|i1', 'fortran_order': False, 'shape': (), }", {7})), Values{7});
        VERIFY_CONTAINS(errorFrom(npy("{'descr': '|O', 'fortran_order': False, 'shape': (1,), }", {0})),
                        "Python objects");
        VERIFY_CONTAINS(
            errorFrom(npy("{'descr': '<f8', 'fortran_order': False, 'shape': (99999999999,), }", {0})),
            "cut short");
    }

    void recordsAreLaidOutFieldByField() {
        using enum ElementType;
        const RecordLayout layout =
            recordLayoutOf("[('on', '|b1'), ('', '|V3'), ('near', [('id', '<i2'), ('', '|V2')], (2,)), "
                           "(('A title', 'z'), '<c8'), (\"it's [m]\", '|S2'), ('m', '<f2', (2, 1))]");
        QCOMPARE(layout.bytes, 26U);
        QVERIFY(layout.fields == (std::vector<RecordField>{{"on", U8, 0},
                                                           {"near[0].id", I16, 4},
                                                           {"near[1].id", I16, 8},
                                                           {"z.real", F32, 12},
                                                           {"z.imag", F32, 16},
                                                           {"it's [m][0]", U8, 20},
                                                           {"it's [m][1]", U8, 21},
                                                           {"m[0][0]", F16, 22},
                                                           {"m[1][0]", F16, 24}}));
        QVERIFY(recordLayoutOf("'<c8'").fields.empty() && recordLayoutOf("").fields.empty());
        QVERIFY(recordLayoutOf("[('a', '<i4'), ('b', '|u1', (4096,))]") == RecordLayout{4100});
        VERIFY_CONTAINS(thrownBy([] { recordLayoutOf("[('a', '<i4')"); }), "damaged");
        VERIFY_CONTAINS(thrownBy([] { recordLayoutOf(std::string(9999, '[')); }), "damaged");
    }

    void writtenNpyReadsBack() {
        const Folder folder;
        for (const ElementType type : builtInElementTypes) {
            const auto values = randomValues(type, 10, 1);
            NpyWriter writer(folder.path("a.npy"));
            writer.append(values->view().slice(0, 4), 10);
            writer.append(values->view().slice(4, 6), 10);
            const HostArray back = readDataFile(folder.path("a.npy"), "");
            QVERIFY(back.type() == type && std::ranges::equal(back.view().bytes, values->view().bytes));
        }
    }

    void conversionRefusesWhatDoesNotFit() {
        QCOMPARE(converted(arrayOf<double>({255}), ElementType::U8)->view().as<std::uint8_t>()[0], 255);
        VERIFY_CONTAINS(thrownBy([] { converted(arrayOf<int>({1, 256}), ElementType::U8); }),
                        "value 2 is 256");
        VERIFY_CONTAINS(thrownBy([] { converted(arrayOf<double>({0.5}), ElementType::I32); }), "cannot hold");
        VERIFY_CONTAINS(thrownBy([] { converted(arrayOf<double>({1e300}), ElementType::F32); }),
                        "cannot hold");
    }
};

KERNELSCOPE_SUITE(DataFileTest)
#include "data_file_test.moc"
