// Properties: what is written reads back the same, for each format.

#include "formats/csv.hpp"
#include "formats/data_file.hpp"
#include "formats/dispatch_file.hpp"
#include "formats/npy.hpp"
#include "formats/result_columns.hpp"
#include "formats/results_csv.hpp"
#include "jobs/file/job_toml.hpp"
#include "runs/journal.hpp"
#include "search/tunings_file.hpp"
#include "support/properties.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

/// Made of what separators, quoting, formulas and markup care about.
std::string anyText() {
    const auto piece = rc::gen::element<std::string>("a", "7", " ", ",", ";", "|", "\t", "\n", "\"", "'", "=",
                                                     "+", "-", "@", "#", "\\", "é", "😀", "<b>");
    return fmt::to_string(
        fmt::join(*rc::gen::scale(0.1, rc::gen::container<std::vector<std::string>>(piece)), ""));
}

Extent anyExtent(std::uint64_t below) {
    return {anyCount(1, below), anyCount(1, 9), anyCount(1, 9)};
}

/// With the nine digits that files keep.
double anyFigure() {
    return std::stod(fmt::format("{}e{}", anyCount(1, 1'000'000'000), *rc::gen::inRange(-12, 4)));
}

Result anyRow() {
    Result row;
    for (const Column& each : resultColumns()) {
        std::visit(
            [&]<typename T>(T Result::* member) {
                if constexpr (std::is_same_v<T, std::string>) {
                    row.*member = anyText();
                } else if constexpr (std::is_enum_v<T>) {
                    row.*member = anyOf<T>();
                } else if constexpr (std::is_same_v<T, Result::Real>) {
                    row.*member = *rc::gen::arbitrary<bool>() ? T(anyFigure()) : std::nullopt;
                } else if constexpr (std::is_same_v<T, Result::Count>) {
                    row.*member =
                        *rc::gen::arbitrary<bool>() ? T(*rc::gen::arbitrary<std::uint64_t>()) : std::nullopt;
                } else if constexpr (std::is_integral_v<T>) {
                    row.*member = *rc::gen::arbitrary<T>();
                } else if constexpr (!std::is_same_v<T, std::optional<Extent>>) {
                    each.parse(*rc::gen::element<std::string>(anyText(), "host", "winner", "grid wave"), row);
                }
            },
            each.member);
    }
    // These are not free.
    row.timestamp = "2026-12-25T17:30:00Z";
    row.askedGrid = anyExtent(GiB);
    (*rc::gen::arbitrary<bool>() ? row.medianUs : row.gbPerS).reset();
    return row;
}

} // namespace

class RoundTripTest : public QObject {
    Q_OBJECT

    Folder folder_;

private slots:
    void resultsAsCsv() {
        QVERIFY(holds([&] {
            const std::deque rows{anyRow(), anyRow()};
            writeResultsCsv(folder_.path("r.csv"), rows);
            RC_ASSERT(readResultsFile(folder_.path("r.csv")).rows == rows);
        }));
    }

    void typedColumnsLoseNoText() {
        QVERIFY(holds([] {
            for (const char* name : {"parameters", "automatic", "clock", "tuning"}) {
                const std::string cell = anyText() + *rc::gen::element("grid", "winner", "host", "a=1");
                Result row;
                column(name).parse(cell, row);
                RC_ASSERT(trimmed(column(name).text(row)) == trimmed(cell));
            }
        }));
    }

    void noCellIsAFormula() {
        QVERIFY(holds([] {
            CsvReader reader(',', [](const Row& cells, std::uint64_t /*line*/) {
                for (const std::string& cell : cells) {
                    RC_ASSERT(trimmed(cell).find_first_of("=+-@") != 0U);
                }
            });
            reader.feed(resultsCsvRow(anyRow()));
        }));
    }

    void resultsAsJsonAndInAJournal() {
        QVERIFY(holds([&] {
            Result row = anyRow();
            row.timing = std::make_shared<Timing>(
                Timing{{anyFigure(), anyFigure()}, {{anyText(), anyFigure(), anyFigure()}}});
            row.build = std::make_shared<Build>(Build{
                anyText(), anyText(), anyText(), anyText(), {{anyText(), anyCount(0, GiB)}}, anyText()});
            row.run = std::make_shared<RunRecord>(
                RunRecord{.command = anyText(), .properties = {{"Type", anyText()}}, .rates = {anyFigure()}});
            writeResultsJson(folder_.path("r.json"), {{row}, {}});
            Journal journal(QString::fromStdString(folder_.path("journals")));
            journal.append({{row}, {}});
            for (Result back :
                 {readResultsFile(folder_.path("r.json")).rows.at(0), journal.read().rows.at(0)}) {
                RC_ASSERT(*back.timing == *row.timing && *back.build == *row.build && *back.run == *row.run);
                std::tie(back.timing, back.build, back.run) = std::tie(row.timing, row.build, row.run);
                RC_ASSERT(back == row);
            }
        }));
    }

    void dispatchFiles() {
        QVERIFY(holds([] {
            const Extent group = anyExtent(2000);
            const Extent groups = anyExtent(GiB);
            const DispatchFile file{{{group.x * groups.x, group.y * groups.y, group.z * groups.z},
                                     group,
                                     anyCount(1, group.x + 1)},
                                    split(anyText(), '\n').front(),
                                    anyCount(1, 999),
                                    "scan:single-pass"};
            RC_ASSERT(parseDispatchFile(formatDispatchFile(file)) == file);
        }));
    }

    void jobFiles() {
        QVERIFY(holds([] {
            const auto anyValue = [] { return LocatedText{std::string(trimmed(anyText() + "x"))}; };
            JobFile job{.sources = {anyValue(), anyValue()}};
            job.options = anyValue();
            job.tolerance = Tolerance{anyFigure(), anyFigure()};
            job.parameters = {
                {"TILE", {fmt::to_string(*rc::gen::arbitrary<std::int64_t>()), "0.50f", "0x10"}}};
            JobBuffer& buffer =
                job.buffers.emplace_back(JobBuffer{.name = "out", .role = anyOf<BufferRole>()});
            buffer.type = anyValue();
            buffer.shape = {anyValue(), anyValue()};
            buffer.file = anyValue();
            JobLaunch& launch = job.launches.emplace_back(JobLaunch{anyValue(), {anyValue(), anyValue()}});
            using enum JobArgument::Kind;
            launch.arguments = {JobArgument::ofText(Buffer, "out"),
                                JobArgument::ofText(Sampler, anyValue().text),
                                JobArgument::ofValues(Numbers, {anyValue(), anyValue()}),
                                JobArgument::ofValues(Struct, {anyValue()}, anyValue()),
                                JobArgument::ofValues(Local, {anyValue()}, anyValue())};
            const JobFile back = parseJobFile(formatJobFile(job), "j.toml");
            RC_ASSERT(formatJobFile(back) == formatJobFile(job));
            RC_ASSERT(back.sources.at(1).text == job.sources[1].text &&
                      back.parameters.at(0).values == job.parameters[0].values);
            RC_ASSERT(back.buffers.at(0).role == buffer.role &&
                      back.buffers[0].file.text == buffer.file.text);
        }));
    }

    void tunings() {
        folder_.becomeHome();
        QVERIFY(holds([] {
            const KeptTuning tuning{anyText(),
                                    anyText(),
                                    "scan",
                                    anyBuiltInType(),
                                    anyCount(0, 1ULL << 40U),
                                    parseParameters(anyText()),
                                    anyText(),
                                    {anyExtent(GiB), anyExtent(KiB), anyCount(1, 99), anyCount(1, 99)},
                                    anyText()};
            keepTuning(tuning);
            const std::vector<KeptTuning> kept = readTunings();
            forgetTunings(kept);
            RC_ASSERT(kept == std::vector{tuning});
        }));
    }

    void dataAsNpyAndAsText() {
        QVERIFY(holds([&] {
            const auto values = randomValues(anyBuiltInType(), anyCount(2, 300), anyCount(0, GiB));
            NpyWriter(folder_.path("a.npy")).append(values->view(), values->size());
            const std::string text =
                values->view().visit([](auto all) { return fmt::format("{}\n", fmt::join(all, "\n")); });
            for (const std::string& path : {folder_.path("a.npy"), folder_.write("a.txt", text)}) {
                const auto back =
                    converted(std::make_shared<HostArray>(readDataFile(path, "")), values->type());
                RC_ASSERT(std::ranges::equal(back->view().bytes, values->view().bytes));
            }
        }));
    }
};

KERNELSCOPE_SUITE(RoundTripTest)
#include "round_trip_test.moc"
