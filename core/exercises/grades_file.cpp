#include "exercises/grades_file.hpp"

#include "base/overloaded.hpp"
#include "formats/csv.hpp"
#include "formats/files.hpp"

#include <QFileInfo>
#include <QTextStream>

namespace kernelscope {
namespace {

constexpr std::uint64_t maxGradesBytes = 64 * MiB;
constexpr std::size_t gradesHeaderReach = 16 * KiB;

using TextMember = std::string GradeRow::*;
using FigureMember = std::optional<double> GradeRow::*;

struct GradeColumn {
    const char* name;
    std::variant<TextMember, FigureMember> member;
};

/// All but the first column, `schema`.
constexpr auto gradeColumns = std::to_array<GradeColumn>({{"file", &GradeRow::file},
                                                          {"exercise", &GradeRow::exercise},
                                                          {"verdict", &GradeRow::verdict},
                                                          {"share_percent", &GradeRow::sharePercent},
                                                          {"median_us", &GradeRow::medianUs},
                                                          {"best_us", &GradeRow::bestUs},
                                                          {"best_variant", &GradeRow::bestVariant},
                                                          {"device", &GradeRow::device},
                                                          {"seed", &GradeRow::seed},
                                                          {"source", &GradeRow::source},
                                                          {"message", &GradeRow::message},
                                                          {"student", &GradeRow::student},
                                                          {"sizes", &GradeRow::sizes},
                                                          {"check", &GradeRow::check},
                                                          {"line", &GradeRow::line}});

/// "Share percent" gives "share_percent".
std::string columnNameOf(const std::string& cell) {
    std::string name = lowerCase(trimmed(cell));
    std::ranges::replace(name, ' ', '_');
    return name;
}

bool isGradesHeader(const Row& cells) {
    return std::ranges::count(cells, "file", columnNameOf) > 0 &&
           std::ranges::count(cells, "verdict", columnNameOf) > 0;
}

/// Takes a percent sign and a decimal comma too, since a figure of a grade is never written with groups of
/// thousands.
std::optional<double> figureIn(std::string cell, const std::string& column) {
    if (trimmed(cell).empty()) {
        return std::nullopt;
    }
    std::ranges::replace(cell, ',', '.');
    std::erase(cell, '%');
    const auto number = parseNumber(trimmed(cell));
    if (!number || !std::isfinite(static_cast<double>(*number))) {
        throw InputError("{} in the column {} is not a number", excerpt(cell), column);
    }
    return static_cast<double>(*number);
}

GradeRow gradeRowOf(const Row& names, const Row& cells) {
    GradeRow row;
    for (std::size_t index = 0; index < std::min(names.size(), cells.size()); ++index) {
        const std::string& name = names[index];
        if (name == "schema") {
            const double schema = figureIn(cells[index], name).value_or(gradesSchema);
            if (schema != 1 && schema != gradesSchema) {
                throw InputError("schema {} is not one that this KernelScope reads (1 and {})", schema,
                                 gradesSchema);
            }
            row.schema = static_cast<std::uint64_t>(schema);
        }
        const auto* column = std::ranges::find(gradeColumns, name, &GradeColumn::name);
        if (column != gradeColumns.end()) {
            std::visit(Overloaded{[&](TextMember text) { row.*text = unguardedText(cells[index]); },
                                  [&](FigureMember figure) { row.*figure = figureIn(cells[index], name); }},
                       column->member);
        }
    }
    for (std::string* word : {&row.verdict, &row.sizes, &row.check}) {
        *word = lowerCase(trimmed(*word));
    }
    if (row.verdict.empty()) {
        throw InputError("the row has no verdict");
    }
    return row;
}

} // namespace

void GradeRow::take(const Grade& grade) {
    constexpr std::size_t longestMessage = 2000;
    const auto outcomeOf = [&](GradeStage stage) -> std::string {
        if (grade.stage > stage) {
            return "passed";
        }
        const bool hasRun = !grade.source.empty() && grade.verdict != verdicts::refused;
        return grade.stage == stage && hasRun ? "failed" : "";
    };
    verdict = grade.verdict;
    sharePercent = grade.efficiencyPercent();
    medianUs = grade.medianUs;
    bestUs = grade.solutionUs;
    source = grade.source;
    if (!source.empty()) {
        seed = fmt::to_string(grade.seed);
    }
    message = truncated(grade.message, longestMessage);
    sizes = outcomeOf(GradeStage::Sizes);
    check = grade.hasFault ? "failed" : outcomeOf(GradeStage::Check);
    for (const Diagnostic& note : grade.notes) {
        if (note.namesALine() && source.starts_with(note.place.file + '@')) {
            line = fmt::to_string(note.place.line);
            break;
        }
    }
}

std::string gradesHeader() {
    Row names{"schema"};
    for (const GradeColumn& column : gradeColumns) {
        names.emplace_back(column.name);
    }
    return formatCsvRow(names);
}

std::string formatGradeRow(const GradeRow& row) {
    Row cells{fmt::to_string(row.schema)};
    for (const GradeColumn& column : gradeColumns) {
        cells.push_back(std::visit(Overloaded{[&](TextMember text) { return guardedText(row.*text); },
                                              [&](FigureMember figure) {
                                                  const std::optional<double> value = row.*figure;
                                                  return value ? fmt::format("{:.6g}", *value) : "";
                                              }},
                                   column.member));
    }
    return formatCsvRow(cells);
}

std::string formatGrades(std::span<const GradeRow> rows) {
    std::string text = gradesHeader();
    for (GradeRow row : rows) {
        if (row.verdict.empty()) {
            row.verdict = nameOf(Status::Cancelled);
        }
        text += formatGradeRow(row);
    }
    return text;
}

std::vector<GradeRow> parseGrades(std::string_view text) {
    const auto separator = findSeparator(text.substr(0, gradesHeaderReach), isGradesHeader);
    if (!separator) {
        throw InputError("this is not a file of grades: no header names the columns file and verdict");
    }
    std::vector<GradeRow> rows;
    Row names;
    CsvReader reader(*separator, [&](const Row& cells, std::uint64_t line) {
        if (isGradesHeader(cells)) {
            names.clear();
            std::ranges::transform(cells, std::back_inserter(names), columnNameOf);
        } else if (!names.empty()) {
            rows.push_back(onLine(line, [&] { return gradeRowOf(names, cells); }));
        }
    });
    reader.feed(text);
    reader.finish();
    return rows;
}

std::vector<GradeRow> readGrades(const std::string& path) {
    const std::string text = readTextFile(path, maxGradesBytes);
    return inFile(path, [&] { return parseGrades(text); });
}

void requireReplaceableGrades(const std::string& path) {
    requireReplaceable(path, "a file of grades", [&](QFile& /*old*/) { return isGradesFile(path); });
}

bool isGradesFile(const std::string& path) {
    QFile file(QString::fromStdString(path));
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly)) {
        return false;
    }
    return findSeparator(QTextStream(&file).read(gradesHeaderReach).toStdString(), isGradesHeader)
        .has_value();
}

} // namespace kernelscope
