#include "formats/spreadsheet.hpp"

#include "formats/table_layout.hpp"

#include <QDateTime>
#include <QRegularExpression>

#include <cmath>

namespace kernelscope {
namespace {

bool isReal(const Column& column) {
    return std::holds_alternative<Result::Real Result::*>(column.member);
}

/// Returns the decimal mark of the row's first unambiguous number.
std::optional<char> decimalMarkOfRow(const Row& cells, std::span<const Column* const> columns) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
        if (columns[index] != nullptr && isReal(*columns[index])) {
            const bool takesPoint = parseCell(cells[index], '.').has_value();
            if (takesPoint != parseCell(cells[index], ',').has_value()) {
                return takesPoint ? '.' : ',';
            }
        }
    }
    return std::nullopt;
}

/// Rewrites a number in plain form. Other text is returned unchanged, so that Column::parse() reports it.
std::string plainNumber(const std::string& cell, bool isWhole, std::optional<char> decimalMark) {
    const auto readWith = [&](char mark) {
        const auto value = parseCell(cell, mark);
        return value && isWhole && *value != std::floor(*value) ? std::nullopt : value;
    };
    const auto withPoint = readWith('.');
    const auto withComma = readWith(',');
    if (withPoint && withComma && withPoint != withComma && !decimalMark) {
        throw InputError(
            "in {} the mark may be a decimal one or group thousands; save the numbers without grouping",
            excerpt(cell));
    }
    const auto value = withPoint && (!withComma || decimalMark != ',') ? withPoint : withComma;
    return value ? fmt::format("{:.21g}", *value) : cell;
}

std::string plainTruth(const std::string& cell) {
    static const QStringList yes{"wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"};
    static const QStringList no{"falsch", "faux", "falso", "onwaar"};
    const QString word = QString::fromStdString(lowerCase(trimmed(cell)));
    return yes.contains(word) ? "true" : no.contains(word) ? "false" : cell;
}

QDate dateIn(const QString& text) {
    static const QRegularExpression numeric(R"(^(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})$)");
    const auto match = numeric.match(text);
    if (!match.hasMatch()) {
        for (const char* format : {"d MMM yyyy", "d MMMM yyyy", "MMM d yyyy", "MMMM d yyyy"}) {
            if (const QDate date = QLocale::c().toDate(QString(text).replace('-', ' ').remove(','), format);
                date.isValid()) {
                return date;
            }
        }
        return {};
    }
    const int first = match.captured(1).toInt();
    const int second = match.captured(3).toInt();
    const int third = match.captured(4).toInt();
    if (match.capturedLength(1) == 4) {
        return {first, second, third};
    }
    const int year = third < 100 ? 2000 + third : third;
    const QDate dayFirst(year, second, first);
    const QDate monthFirst = match.captured(2) == "." ? QDate() : QDate(year, first, second);
    if (dayFirst.isValid() && monthFirst.isValid() && dayFirst != monthFirst) {
        throw InputError("in {} either the day or the month may come first; save dates as YYYY-MM-DD",
                         excerpt(text.toStdString()));
    }
    return dayFirst.isValid() ? dayFirst : monthFirst;
}

QDateTime momentIn(const QString& text) {
    // Without a date format, a spreadsheet writes a date as the days since 30 December 1899.
    if (const auto days = parseNumber(QString(text).replace(',', '.').toStdString());
        days > 0 && days < 1e6) {
        return QDate(1899, 12, 30).startOfDay(Qt::UTC).addSecs(std::llround(days.value_or(0) * 24 * 3600));
    }
    static const QRegularExpression dateAndTime(
        R"(^(.+?)(?:,?[ T](\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([AP])M)?\s*(?:Z|UTC|([-+])(\d\d):?(\d\d))?)?$)",
        QRegularExpression::CaseInsensitiveOption);
    const auto match = dateAndTime.match(text);
    const auto number = [&](int group) { return match.captured(group).toInt(); };
    const QString half = match.captured(5).toUpper();
    const int hour = half.isEmpty() ? number(2) : (number(2) % 12) + (half == "P" ? 12 : 0);
    const QTime time(hour, number(3), number(4));
    const int offset = (match.captured(6) == "-" ? -60 : 60) * ((60 * number(7)) + number(8));
    return time.isValid() ? QDateTime(dateIn(match.captured(1)), time, Qt::UTC).addSecs(-offset)
                          : QDateTime();
}

std::string plainTimestamp(const std::string& cell) {
    constexpr std::string_view example = "2026-01-31T23:59:00Z";
    if (trimmed(cell).empty() || (cell.size() == example.size() && cell[10] == 'T' && cell.back() == 'Z')) {
        return std::string(trimmed(cell));
    }
    const QDateTime moment = momentIn(QString::fromStdString(cell).simplified());
    if (!moment.isValid()) {
        throw InputError("{} is not a date such as {}", excerpt(cell), example);
    }
    return moment.toString(Qt::ISODate).toStdString();
}

} // namespace

void restoreSpelling(Row& cells, std::span<const Column* const> columns, char separator) {
    bool hasRewrittenNumber = false;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const Column* column = columns[index];
        std::string& cell = cells[index];
        if (column == nullptr) {
            continue;
        }
        if (column->isNumeric()) {
            const auto isForeign = [&](char c) {
                return c == ',' || (c == '.' && !isReal(*column)) || (c & 0x80) != 0;
            };
            hasRewrittenNumber = hasRewrittenNumber || std::ranges::any_of(cell, isForeign);
        } else if (column->member == Column::Member(&Result::timestamp)) {
            cell = inContext(column->name, [&] { return plainTimestamp(cell); });
        } else if (std::holds_alternative<bool Result::*>(column->member) && cell != "false") {
            cell = plainTruth(cell);
        }
    }
    if (!hasRewrittenNumber) {
        return;
    }
    const std::optional<char> shown = decimalMarkOfRow(cells, columns);
    for (std::size_t index = 0; index < cells.size(); ++index) {
        if (const Column* column = columns[index]; column != nullptr && column->isNumeric()) {
            // Spreadsheets separate with semicolons in locales that use a decimal comma.
            const auto mark = !shown && separator == ';' && isReal(*column) ? ',' : shown;
            cells[index] =
                inContext(column->name, [&] { return plainNumber(cells[index], !isReal(*column), mark); });
        }
    }
}

void requireConsistentRate(const Result& row) {
    if (!(row.bytes > 0 && row.medianUs > 0 && row.gbPerS > 0)) {
        return;
    }
    const double rate = real(row.bytes.value_or(0)) / (1e3 * row.medianUs.value_or(1));
    if (std::abs(std::log10(rate / row.gbPerS.value_or(1))) > 2.5) {
        throw InputError(
            "bytes over median_us is {:.4g} GB/s, and gb_per_s is {:.4g}. A spreadsheet may have taken a "
            "decimal point for a thousands mark; import the file there with English numbers",
            rate, row.gbPerS.value_or(0));
    }
}

} // namespace kernelscope
