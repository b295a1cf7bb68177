#include "formats/table_cells.hpp"

#include "base/text.hpp"

#include <QRegularExpression>

#include <algorithm>

namespace kernelscope {

bool cellMatches(const QRegularExpression& pattern, std::string_view text) {
    return pattern.match(QString::fromUtf8(trimmed(text))).hasMatch();
}

bool isNumberCell(const std::string& cell) {
    return parseCell(cell, '.') || parseCell(cell, ',');
}

bool isValueCell(const std::string& cell) {
    // A word that starts like a number, a placeholder, or a spreadsheet's error such as #N/A or #DIV/0!.
    static const QRegularExpression mistypedOrPlaceholder(
        R"(^(?:[-+.]?\d\S*|n/?a|#n/?[abdv]|null|none|[-?]|#\S+[!?])$)",
        QRegularExpression::CaseInsensitiveOption);
    return isNumberCell(cell) || cellMatches(mistypedOrPlaceholder, cell);
}

bool resemblesValue(const std::string& cell) {
    // The pattern has one kind of cell on each line:
    // 1. digits with signs, or with letters that were typed for 0 and 1: "$10", "O.5";
    // 2. a number with a unit: "10 kg", but not a year and a word, as in the heading "2024 sales";
    // 3. a number after a currency or a word such as "about": "USD 10";
    // 4. a spreadsheet's formula: "=A1*2";
    // 5. a whole row that was written with another separator: "apple;10";
    // 6. a placeholder of dashes, dots, question marks or stars;
    // 7. a placeholder that is a word, such as "missing" or "TBD", or a boolean.
    static const QRegularExpression pattern(
        R"(^(?:(?=.*\d)(?:[^\p{L}]|[OolI])+)"
        R"(|(?!(?:19|20)\d\d \p{L}{4})[^\p{L}\d]*\d[^\p{L}]*\S*)"
        R"(|(?:[A-Z]{1,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs|kr|ca|approx|about)\.? ?[-+]?\d[\d.,]*)"
        R"(|=\S*\d\S*)"
        R"(|.*\S[,;|\t][-+]?\d[\d.,]*)"
        R"(|\p{Pd}{1,2}|[.?*]{1,3}|\x{2026})"
        R"(|(?i:n\.[ad]\.?|<na>|nil|missing|unknown|undefined|tb[acd]|true|false))$)",
        QRegularExpression::UseUnicodePropertiesOption);
    return isValueCell(cell) || cellMatches(pattern, cell);
}

bool isComment(const Row& cells, bool mayBeLabel) {
    static const QRegularExpression tag(R"(^#[^\s#])");  // "#7" or "#red", but not "# note"
    static const QRegularExpression serial(R"(^#\d+$)"); // "#7"
    // A spreadsheet's error, such as #N/A, is a value and not a comment.
    if (!trimmed(cells.front()).starts_with('#') || isValueCell(cells.front())) {
        return false;
    }
    // The row starts with a #. It is data all the same if the first cell is a tag with a value after it, or a
    // serial number with any cell after it.
    const bool hasValue = std::any_of(cells.begin() + 1, cells.end(), resemblesValue);
    const bool hasSerial = cells.size() > 1 && cellMatches(serial, cells.front());
    const bool isLabelledData = mayBeLabel && cellMatches(tag, cells.front()) && (hasValue || hasSerial);
    return !isLabelledData;
}

std::optional<Number> parseCell(std::string_view cell, char decimalMark) {
    // Some locales put a no-break space (U+00A0 or U+202F) between thousands. In UTF-8, those begin with
    // these two bytes. Remove any such spaces, and parse what is left.
    if (cell.find_first_of("\xC2\xE2") != std::string_view::npos) {
        static const QRegularExpression thousandsSpace(R"((?<=\d)[\x{A0}\x{202F}](?=\d{3}\b))");
        const std::string joined = QString::fromUtf8(cell).remove(thousandsSpace).trimmed().toStdString();
        if (joined.size() >= cell.size()) {
            return std::nullopt; // Nothing was removed, so the bytes belong to some other character.
        }
        return parseCell(joined, decimalMark);
    }
    const char groupMark = decimalMark == '.' ? ',' : '.';
    const bool hasGroupMark = cell.find(groupMark) != std::string_view::npos;
    const bool hasDecimalComma = decimalMark != '.' && cell.find(',') != std::string_view::npos;
    if (!hasGroupMark && !hasDecimalComma) {
        return parseNumber(cell);
    }
    // Rewrite the number with a decimal point and no other marks. A mark for thousands is accepted only
    // between groups of three digits, as in "1,234.5" and "1.234,5".
    static const QRegularExpression groupedByCommas(R"(^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?$)");
    static const QRegularExpression groupedByPoints(R"(^[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?$)");
    std::string plain(cell);
    std::erase(plain, groupMark);
    const bool isGrouped = plain.size() < cell.size();
    if (isGrouped && !cellMatches(groupMark == ',' ? groupedByCommas : groupedByPoints, cell)) {
        return std::nullopt;
    }
    std::ranges::replace(plain, ',', '.');
    return parseNumber(plain);
}

} // namespace kernelscope
