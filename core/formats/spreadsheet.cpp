#include "formats/spreadsheet.hpp"

#include "formats/table_cells.hpp"

#include <QDateTime>
#include <QRegularExpression>
#include <QTimeZone>

#include <cmath>

namespace kernelscope {
namespace {

/// Whether the column's numbers may have decimals.
bool isReal(const Column& column) {
    return std::holds_alternative<Result::Real Result::*>(column.member);
}

/// Returns the decimal mark of the row's first number that can be read with only one of '.' and ','.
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

/// Rewrites a number with a decimal point and without thousands marks. `isWhole` rules out readings that have
/// a fraction. `decimalMark`, if known, decides between two valid readings. Other text is returned unchanged,
/// so that Column::parse() reports it.
std::string plainNumber(const std::string& cell, bool isWhole, std::optional<char> decimalMark) {
    const auto readWith = [&](char mark) -> std::optional<Number> {
        const auto value = parseCell(cell, mark);
        if (value && isWhole && *value != std::floor(*value)) {
            return std::nullopt;
        }
        return value;
    };
    const auto withPoint = readWith('.');
    const auto withComma = readWith(',');
    if (withPoint && withComma && withPoint != withComma && !decimalMark) {
        throw InputError(
            "in {} the mark may be a decimal one or group thousands; save the numbers without grouping",
            excerpt(cell));
    }
    // 21 digits reproduce any Number, and so every 64-bit count.
    if (withComma && (!withPoint || decimalMark == ',')) {
        return fmt::format("{:.21g}", *withComma);
    }
    if (withPoint) {
        return fmt::format("{:.21g}", *withPoint);
    }
    return cell;
}

/// Spreadsheets translate TRUE and FALSE into the user's language, and this translates them back.
std::string plainTruth(const std::string& cell) {
    static const QStringList yes{"wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"};
    static const QStringList no{"falsch", "faux", "falso", "onwaar"};
    const QString word = QString::fromStdString(lowerCase(trimmed(cell)));
    if (yes.contains(word)) {
        return "true";
    }
    if (no.contains(word)) {
        return "false";
    }
    return cell;
}

/// Reads a date such as "31 Jan 2026" or "January 31, 2026". The result is invalid for any other text.
QDate dateWithMonthName(QString text) {
    text.replace('-', ' ').remove(',');
    for (const char* format : {"d MMM yyyy", "d MMMM yyyy", "MMM d yyyy", "MMMM d yyyy"}) {
        if (const QDate date = QLocale::c().toDate(text, format); date.isValid()) {
            return date;
        }
    }
    return {};
}

/// Reads a date in any common order. Throws InputError if the day and the month cannot be told apart.
QDate dateIn(const QString& text) {
    // Three numbers, in groups 1, 3 and 4, with the same separator between them, which is group 2.
    static const QRegularExpression numeric(R"(^(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})$)");
    const auto match = numeric.match(text);
    if (!match.hasMatch()) {
        return dateWithMonthName(text);
    }
    const int first = match.captured(1).toInt();
    const int second = match.captured(3).toInt();
    const int third = match.captured(4).toInt();
    if (match.capturedLength(1) == 4) {
        return {first, second, third}; // year, month, day
    }
    const int year = third < 100 ? 2000 + third : third;
    const QDate dayFirst(year, second, first);
    if (match.captured(2) == ".") {
        return dayFirst; // the locales that put the month first do not separate with points
    }
    const QDate monthFirst(year, first, second);
    if (dayFirst.isValid() && monthFirst.isValid() && dayFirst != monthFirst) {
        throw InputError("in {} either the day or the month may come first; save dates as YYYY-MM-DD",
                         excerpt(text.toStdString()));
    }
    return dayFirst.isValid() ? dayFirst : monthFirst;
}

/// Reads a date with an optional time and zone, as UTC. The result is invalid for any other text.
QDateTime momentIn(const QString& text) {
    // Without a date format, a spreadsheet writes a date as the days since 30 December 1899.
    const auto days = parseNumber(QString(text).replace(',', '.').toStdString());
    if (days && *days > 0 && *days < 1e6) {
        return QDate(1899, 12, 30).startOfDay(QTimeZone::utc()).addSecs(std::llround(*days * 24 * 3600));
    }
    // A date, which may be followed by a time such as "23:59", "11:59:00 PM" or "23:59:00.5+01:00". Fractions
    // of a second are dropped. The enum below names the groups, and a group that is absent reads as 0.
    static const QRegularExpression dateAndTime(
        R"(^(.+?)(?:,?[ T](\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([AP])M)?\s*(?:Z|UTC|([-+])(\d\d):?(\d\d))?)?$)",
        QRegularExpression::CaseInsensitiveOption);
    enum Group : std::uint8_t { Date = 1, Hour, Minute, Second, HalfOfDay, ZoneSign, ZoneHours, ZoneMinutes };
    const auto match = dateAndTime.match(text);
    const auto number = [&](int group) { return match.captured(group).toInt(); };
    const QString halfOfDay = match.captured(HalfOfDay).toUpper();
    int hour = number(Hour);
    if (halfOfDay == "A") {
        hour %= 12;
    } else if (halfOfDay == "P") {
        hour = (hour % 12) + 12;
    }
    const QTime time(hour, number(Minute), number(Second));
    if (!time.isValid()) {
        return {};
    }
    int secondsAheadOfUtc = (3600 * number(ZoneHours)) + (60 * number(ZoneMinutes));
    if (match.captured(ZoneSign) == "-") {
        secondsAheadOfUtc = -secondsAheadOfUtc;
    }
    return QDateTime(dateIn(match.captured(Date)), time, QTimeZone::utc()).addSecs(-secondsAheadOfUtc);
}

/// Rewrites a timestamp as KernelScope writes it. Throws InputError if the cell is not a date.
std::string plainTimestamp(const std::string& cell) {
    constexpr std::string_view example = "2026-01-31T23:59:00Z";
    const bool isAlreadyPlain = cell.size() == example.size() && cell[10] == 'T' && cell.back() == 'Z';
    if (trimmed(cell).empty() || isAlreadyPlain) {
        return std::string(trimmed(cell));
    }
    const QDateTime moment = momentIn(QString::fromStdString(cell).simplified());
    if (!moment.isValid()) {
        throw InputError("{} is not a date such as {}", excerpt(cell), example);
    }
    return moment.toUTC().toString(Qt::ISODate).toStdString();
}

} // namespace

void undoSpreadsheetChanges(Row& cells, std::span<const Column* const> columns, char separator) {
    // First restore the timestamp and the booleans, and find out whether a spreadsheet has changed any
    // number.
    bool hasRewrittenNumber = false;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const Column* column = columns[index];
        std::string& cell = cells[index];
        if (column == nullptr) {
            continue;
        }
        if (column->isNumeric()) {
            // KernelScope writes no comma, no point in a whole number, and only ASCII.
            const auto isForeign = [&](char c) {
                const bool isBeyondAscii = (c & 0x80) != 0;
                return c == ',' || (c == '.' && !isReal(*column)) || isBeyondAscii;
            };
            hasRewrittenNumber = hasRewrittenNumber || std::ranges::any_of(cell, isForeign);
        } else if (column->member == Column::Member(&Result::timestamp)) {
            cell = inContext(column->name, [&] { return plainTimestamp(cell); });
        } else if (std::holds_alternative<bool Result::*>(column->member) && cell != "false") {
            // The usual cell is "false", which needs no translation and is passed over for speed.
            cell = plainTruth(cell);
        }
    }
    if (!hasRewrittenNumber) {
        return;
    }
    // Then rewrite every number of the row, with the decimal mark that the row or the separator suggests.
    const std::optional<char> markOfRow = decimalMarkOfRow(cells, columns);
    for (std::size_t index = 0; index < cells.size(); ++index) {
        if (const Column* column = columns[index]; column != nullptr && column->isNumeric()) {
            std::optional<char> mark = markOfRow;
            // Spreadsheets separate with semicolons in locales that use a decimal comma.
            if (!mark && separator == ';' && isReal(*column)) {
                mark = ',';
            }
            cells[index] = inContext(
                column->name, [&] { return plainNumber(cells[index], /*isWhole=*/!isReal(*column), mark); });
        }
    }
}

void requireConsistentRate(const Result& row) {
    const double bytes = real(row.bytes.value_or(0));
    const double medianUs = row.medianUs.value_or(0);
    const double statedRate = row.gbPerS.value_or(0);
    const bool hasAllFigures = bytes > 0 && medianUs > 0 && statedRate > 0;
    if (!hasAllFigures) {
        return;
    }
    const double rate = bytes / (1e3 * medianUs);
    // A decimal point that was taken for a thousands mark makes a factor of 10^3. The limit of 10^2.5
    // allows for rounding.
    if (std::abs(std::log10(rate / statedRate)) > 2.5) {
        throw InputError(
            "bytes over median_us is {:.4g} GB/s, and gb_per_s is {:.4g}. A spreadsheet may have taken a "
            "decimal point for a thousands mark; import the file there with English numbers",
            rate, statedRate);
    }
}

} // namespace kernelscope
