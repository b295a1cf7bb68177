#include "formats/json_reader.hpp"
#include "formats/json_writer.hpp"
#include "formats/trace_writer.hpp"
#include "search/t4_results.hpp"
#include "support/support.hpp"

#include <QBuffer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>
#include <limits>

using namespace kernelscope;
using namespace kernelscope::test;

class JsonTest : public QObject {
    Q_OBJECT

    template <typename Value>
    static std::string written(const Value& value) {
        JsonWriter json(JsonLayout::OneLine);
        json.value(value);
        return json.takeText();
    }

    static std::string documentIn(JsonLayout layout) {
        JsonWriter json(layout);
        json.beginObject();
        json.member("a", 1);
        json.beginList("rows");
        json.value(std::vector{2, 3});
        std::string text = json.takeText();
        json.beginObject();
        json.memberOrNull("b", "");
        json.endObject();
        json.endList();
        json.beginObject("c");
        json.member("d", true);
        json.endObject();
        json.endObject();
        text += json.takeText();
        return text;
    }

    /// Qt's reader is independent of the product's.
    static QJsonDocument readByQt(const std::string& text) {
        return QJsonDocument::fromJson(QByteArray::fromStdString(text));
    }

private slots:
    void integersKeepAllTheirBits() {
        QCOMPARE(written(std::numeric_limits<std::uint64_t>::max()), "18446744073709551615");
        QCOMPARE(written(std::numeric_limits<std::int64_t>::min()), "-9223372036854775808");
        QCOMPARE(parseJsonObject(R"({"seed": 18446744073709551615})")["seed"].text, "18446744073709551615");
    }

    void realsHaveTheFewestDigits() {
        QCOMPARE(written(std::vector{0.1, 2.0, 3e9, 1e-5, -0.0, -2.2250738585072014e-308}),
                 "[0.1,2,3000000000,1e-05,0,-2.2250738585072014e-308]\n");
        QCOMPARE(written(std::vector{std::nan(""), HUGE_VAL}), "[null,null]\n");
    }

    void aMissingValueIsNullAndAnExtentHasThreeAxes() {
        QCOMPARE(written(std::vector<std::optional<int>>{7, std::nullopt}), "[7,null]\n");
        QCOMPARE(written(Extent{8, 4}), "[8,4,1]\n");
    }

    void anyBytesGiveValidJson() {
        const std::string awkward("\"\\\n\0é", 6);
        JsonWriter json;
        json.beginObject();
        json.member("awkward", awkward);
        json.member("key \xFF", "value \xFF");
        json.member("empty", std::string_view());
        json.endObject();
        const std::string text = json.takeText();
        QCOMPARE(readByQt(text)["awkward"].toString().toStdString(), awkward);
        QCOMPARE(readByQt(text)[QString("key \uFFFD")].toString(), "value \uFFFD");
        QCOMPARE(readByQt(text)["empty"], "");
        QCOMPARE(parseJsonObject(text)["awkward"].text, awkward);
    }

    void layoutsDifferOnlyInWhiteSpace() {
        const std::string oneLine = documentIn(JsonLayout::OneLine);
        QCOMPARE(oneLine, "{\"a\":1,\"rows\":[[2,3],{\"b\":null}],\"c\":{\"d\":true}}\n");
        QCOMPARE(documentIn(JsonLayout::LinePerRow),
                 "{\"a\":1,\n\"rows\":[\n[2,3],\n{\"b\":null}],\"c\":{\"d\":true}}\n");
        const std::string indented = documentIn(JsonLayout::Indented);
        QVERIFY(indented.starts_with("{\n    \"a\": 1,\n    \"rows\": [\n        [\n"));
        QCOMPARE(readByQt(indented), readByQt(oneLine));
    }

    void aTreeKeepsItsListsAndLines() {
        const JsonNode root =
            parseJsonObject("{\"list\": [1,\n{\"x\": true}],\n\"none\": [], \"null\": null}");
        QCOMPARE(root["list"].children.size(), 2U);
        QVERIFY(root["list"].children[1]["x"].isTrue());
        QCOMPARE(root["list"].children[1].line, 2U);
        QVERIFY(root["none"].kind == JsonNode::Kind::List);
        QVERIFY(root["null"].isNull());
        QVERIFY(root["no"]["such"].isNull());
    }

    void aStreamedListComesOneElementAtATime() {
        QByteArray text = R"({"a": 1, "b": [2, [3, 4]], "c": {"d": [5]}, "e": []})";
        QBuffer file(&text);
        QVERIFY(file.open(QIODevice::ReadOnly));
        std::string seen;
        readJsonObject(file, [&](const JsonNode& node) {
            seen += fmt::format("{}={}/{} ", node.key, node.text, node.children.size());
        });
        QCOMPARE(seen, "a=1/0 b=2/0 b=/2 c=/1 ");
    }

    void badTextIsRefusedWithItsLine() {
        const auto errorIn = [](const std::string& text) { return thrownBy([&] { parseJsonObject(text); }); };
        VERIFY_CONTAINS(errorIn("{\n\n\"a\": }"), "line 3");
        VERIFY_CONTAINS(errorIn("{}\n{}"), "line 2");
        VERIFY_CONTAINS(errorIn(""), "empty");
        VERIFY_CONTAINS(errorIn("[1]"), "not the JSON object");
        VERIFY_CONTAINS(errorIn("1"), "not the JSON object");
        VERIFY_CONTAINS(errorIn("{\n\"a\":" + std::string(1'000'000, '[')),
                        "line 2: lists and objects are nested more than 32 deep");
    }

    void adjacentEventsOfATraceDoNotOverlap() {
        TraceWriter trace;
        trace.nameTrack({1, 2}, "Queue");
        trace.add({.track = {1, 2}, .name = "first", .startUs = 0.0006, .endUs = 1.0004});
        trace.add({.track = {1, 2},
                   .name = "second",
                   .startUs = 1.0004,
                   .endUs = 2,
                   .detail = "4 KiB",
                   .arrow = TraceEvent::Arrow::End,
                   .arrowId = 9});
        trace.finish();
        const QJsonDocument document = readByQt(trace.takeText());
        const QJsonValue events = document["traceEvents"];
        QCOMPARE(events[0]["args"]["name"], "Queue");
        QCOMPARE(events[1]["ts"], 0.001);
        QCOMPARE(events[1]["dur"], 0.999);
        QVERIFY(events[1]["bind_id"].isUndefined());
        QCOMPARE(events[2]["ts"], 1);
        QCOMPARE(events[2]["tid"], 2);
        QCOMPARE(events[2]["args"]["detail"], "4 KiB");
        QCOMPARE(events[2]["bind_id"], 9);
        QCOMPARE(events[2]["flow_in"], true);
    }

    void aT4FileTellsLargeParametersApart() {
        std::deque<Result> rows(2);
        rows[0].parameters = {{"KEY", "9007199254740992"}};
        rows[1].parameters = {{"KEY", "9007199254740993"}};
        for (Result& row : rows) {
            row.isFromJobFile = true;
            row.status = Status::Passed;
        }
        const QJsonDocument t4 = readByQt(formatT4Results(rows));
        QCOMPARE(t4["results"][0]["configuration"]["KEY"].toInteger(), 9007199254740992);
        QCOMPARE(t4["results"][1]["configuration"]["KEY"].toInteger(), 9007199254740993);
    }
};

KERNELSCOPE_SUITE(JsonTest)
#include "json_test.moc"
