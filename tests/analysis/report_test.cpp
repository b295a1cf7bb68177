// The formats of a report, and the reports that several front ends share.

#include "answers/comparison_report.hpp"
#include "answers/result_report.hpp"
#include "answers/tuning_report.hpp"
#include "report/formats.hpp"
#include "support/support.hpp"

using namespace kernelscope;

class ReportTest : public QObject {
    Q_OBJECT

    static std::vector<std::string> inEveryFormat(const Report& report) {
        return {formatText(report), formatMarkdown(report), formatHtml(report)};
    }

    static Result rowTaking(double microseconds) {
        Result row;
        row.status = Status::Passed;
        row.caseName = "scan";
        row.variant = "wave";
        row.medianUs = microseconds;
        row.ciLowUs = microseconds * 0.999;
        row.ciHighUs = microseconds * 1.001;
        return row;
    }

private slots:
    void everyFormatShowsEveryPart() {
        const Report report{.headline = "the headline",
                            .subject = "the subject",
                            .figures = {{"the value", "the caption"}},
                            .change = {.text = "the change"},
                            .caveats = {{"the caveat"}},
                            .notes = {{"the lead", "the note"}},
                            .tables = {{.columns = {{"the title"}}, .rows = {{.cells = {"the cell"}}}}}};
        for (const std::string& text : inEveryFormat(report)) {
            std::size_t position = 0;
            for (const std::string part : {"headline", "subject", "value", "caption", "change", "caveat",
                                           "lead.", "note", "title", "cell"}) {
                position = text.find("the " + part, position);
                QVERIFY2(position != std::string::npos, fmt::format("{} in {}", part, text).c_str());
            }
        }
    }

    void textIsAlignedAndIndented() {
        const Table table{.columns = {{"Name"}, {"µs", Table::Content::Numbers}},
                          .rows = {{.cells = {"a", "1"}}, {.cells = {"longer", "1000"}}}};
        const Report report{.headline = "Done",
                            .notes = {{"Label:", "one line"}, {"Finding", "first\nsecond"}, {}},
                            .tables = {table, {.columns = {{"Without rows"}}}}};
        QCOMPARE(formatText(report, "> "), "Done\n"
                                           "> Label: one line\n"
                                           "> Finding\n"
                                           ">    first\n"
                                           ">    second\n"
                                           "\n"
                                           "> Name      µs\n"
                                           "> a          1\n"
                                           "> longer  1000\n");
    }

    void aUsersTextStaysText() {
        const std::string name = "<b>@a|`\x1b[2J";
        const Report report{.notes = {{.text = name, .isVerbatim = true}},
                            .tables = {{.columns = {{"Job"}}, .rows = {{.cells = {name}}}}}};
        QCOMPARE(formatText(report), "<b>@a|` [2J\n\nJob\n<b>@a|` [2J\n");
        QCOMPARE(formatMarkdown(report), "`` <b>@a\\|` [2J ``\n\n| Job |\n|---|\n| `` <b>@a\\|` [2J `` |\n");
        QVERIFY(formatHtml(report).find("<b>") == std::string::npos);
        QCOMPARE(formatMarkdown(Report{.caveats = {{.clause = "<b>", .isVerbatim = true}}}),
                 "Warning: `<b>.`\n");
    }

    void aComparisonHasItsCaveatsInEveryFormat() {
        const Result before = rowTaking(100);
        const Result after = rowTaking(104);
        Result broken = rowTaking(100);
        broken.fail(Status::Mismatch, "element 3 differs");
        const std::vector changes{changeBetween(before, after, 1), changeBetween(before, broken, 1)};
        const Report report = reportOf(JudgedChanges{.changes = changes, .thresholdPercent = 1});
        QVERIFY(report.tone == Tone::Bad);
        for (const std::string& text : inEveryFormat(report)) {
            VERIFY_CONTAINS(text, "1 now fails, 1 slower");
            VERIFY_CONTAINS(text, "a threshold of 1% is finer than these results can support");
            VERIFY_CONTAINS(text, "element 3 differs");
        }
    }

    void aComparisonThatWasCutShortSaysSoFirst() {
        const Result row = rowTaking(100);
        const std::vector changes{changeBetween(row, row, 5)};
        const Report report = reportOf(JudgedChanges{.changes = changes, .isCutShort = true});
        QVERIFY(formatMarkdown(report).starts_with("**The comparison was cut short. 1 same**"));
    }

    void aChangeNamesItsDirection() {
        const Result slow = rowTaking(200);
        const Result fast = rowTaking(100);
        QCOMPARE(describeChange(changeBetween(slow, fast, 5), "Old").text, "2.00 times as fast as Old");
        QCOMPARE(describeChange(changeBetween(fast, slow, 5), "Old").text, "2.00 times as slow as Old");
        const Change faster = pairedChange(slow, fast, {0.5, Interval{0.4, 0.625}}, 5);
        QCOMPARE(describeChange(faster, "Old").text, "2.00 times as fast as Old (1.60 to 2.50)");
        const Change slower = pairedChange(fast, slow, {2, Interval{1.6, 2.5}}, 5);
        QCOMPARE(describeChange(slower, "Old").text, "2.00 times as slow as Old (1.60 to 2.50)");
    }

    void aDoubtAboutARowComesFirst() {
        Result row = rowTaking(100);
        row.ciHighUs = 150;
        QCOMPARE(reportOf(row).notes.at(0).headline, "The time is uncertain");
    }

    void anUncheckedWinnerIsCalledSo() {
        TuningOutcome outcome;
        outcome.winner = rowTaking(100);
        QVERIFY(formatText(reportOf(outcome)).find("unchecked") == std::string::npos);
        outcome.winner->status = Status::Unchecked;
        VERIFY_CONTAINS(formatText(reportOf(outcome)), "it may be fast because it is wrong");
    }
};

KERNELSCOPE_SUITE(ReportTest)
#include "report_test.moc"
