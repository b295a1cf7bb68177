// Reads the numbers of a user's data file. This file tells the formats apart and reads text tables, whose
// layout table_layout.cpp infers. NumPy's files are in npy.cpp and npz.cpp, and printed lists in
// printed_array.cpp.

#include "formats/data_file.hpp"

#include "base/half.hpp"
#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "formats/printed_array.hpp"
#include "formats/table_layout.hpp"

#include <QRegularExpression>
#include <QTextStream>

#include <bit>
#include <cmath>
#include <deque>
#include <utility>

namespace kernelscope {
namespace {

constexpr qint64 pieceCharacters = 64 * KiB;

/// Whether T can hold the value: exactly for an integer type, and without overflow for a float type.
template <typename T>
bool canRepresent(Number value) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_integral_v<T>) {
        return value >= Limits::lowest() && value <= Limits::max() && value == std::floor(value);
    } else {
        return !std::isfinite(value) || std::isfinite(static_cast<T>(value));
    }
}

/// Collects numbers before their common type is known, in eight bytes each. They are 64-bit integers until a
/// value does not fit one; then all are converted to doubles.
class NumberList {
public:
    void add(Number value, bool isWrittenAsInteger) {
        const Number low = std::min(low_, value);
        const Number high = std::max(high_, value);
        if (areIntegers_ && !(isWrittenAsInteger && fitOneIntegerType(low, high))) {
            convertToDoubles();
        }
        low_ = low;
        high_ = high;
        if (areIntegers_) {
            // The value may be negative or above 2^63, so only a 128-bit integer can take it directly.
            words_.push_back(static_cast<std::uint64_t>(static_cast<__int128_t>(value)));
        } else {
            words_.push_back(std::bit_cast<std::uint64_t>(static_cast<double>(value)));
        }
    }

    [[nodiscard]] HostArray toArray() const {
        HostArray array(commonType(), words_.size());
        if (array.type() == ElementType::I32) {
            std::ranges::transform(words_, array.as<std::int32_t>().begin(),
                                   [](std::uint64_t word) { return static_cast<std::int32_t>(word); });
        } else {
            // The words already hold the bits of an i64, a u64 or an f64.
            std::ranges::copy(words_, array.as<std::uint64_t>().begin());
        }
        return array;
    }

private:
    static bool fitOneIntegerType(Number low, Number high) {
        if (low < 0) {
            return canRepresent<std::int64_t>(low) && canRepresent<std::int64_t>(high);
        }
        return canRepresent<std::uint64_t>(high);
    }

    void convertToDoubles() {
        const bool areSigned = low_ < 0;
        for (std::uint64_t& word : words_) {
            if (areSigned) {
                word = std::bit_cast<std::uint64_t>(static_cast<double>(static_cast<std::int64_t>(word)));
            } else {
                word = std::bit_cast<std::uint64_t>(static_cast<double>(word));
            }
        }
        areIntegers_ = false;
    }

    [[nodiscard]] ElementType commonType() const {
        if (!areIntegers_) {
            return ElementType::F64;
        }
        if (canRepresent<std::int32_t>(low_) && canRepresent<std::int32_t>(high_)) {
            return ElementType::I32;
        }
        return canRepresent<std::int64_t>(high_) ? ElementType::I64 : ElementType::U64;
    }

    std::deque<std::uint64_t> words_; ///< The bits of each value.
    bool areIntegers_ = true;
    // The lowest and the highest of 0 and all values so far.
    Number low_ = 0;
    Number high_ = 0;
};

/// Whether the cell labels a row of totals, in English or one of a few other languages.
bool namesATotal(const std::string& cell) {
    constexpr std::array<std::string_view, 10> words{"total", "total:", "totals", "grand total", "subtotal",
                                                     "sum",   "summe",  "gesamt", "totale",      "totaal"};
    return std::ranges::count(words, lowerCase(trimmed(cell))) > 0;
}

[[noreturn]] void refuseMissingValue(std::uint64_t line) {
    throw InputError(SourceLine{.line = line}, "a value is missing; fill the cell in or remove the row");
}

/// Whether a row is a remark such as "Source: the shop", and not a label with or without its number.
bool isRemark(const Row& cells) {
    // A remark fills only the first cell of its row. That cell has a letter with a space or a colon somewhere
    // after it. The look-ahead rules out a text that ends in a separate number, such as "red apples 10".
    static const QRegularExpression words(R"(^(?!.*[\s,;|][-+]?[\d.,]*\d$).*\p{L}.*[ :])");
    return std::all_of(cells.begin() + 1, cells.end(),
                       [](const auto& cell) { return trimmed(cell).empty(); }) &&
           words.match(QString::fromStdString(cells.front())).hasMatch();
}

/// Collects the numbers from the rows of a text file whose layout is known.
class TextReader {
public:
    explicit TextReader(TableLayout layout) : layout_(layout) {}

    void addRow(const Row& cells, std::uint64_t line) {
        requireClosedQuotes(cells, line);
        // Blank rows never arrive here, so they show only as a jump in the line number.
        const bool followsBlankRow = line > lastLine_ + 1;
        lastLine_ = line;
        if (line < layout_.firstLine || isComment(cells, layout_.startsWithLabels)) {
            return;
        }
        if (layout_.column && std::ranges::any_of(cells, namesATotal)) {
            throw InputError(
                SourceLine{.line = line},
                "this row looks like a total of the others; remove it, or rename it if it is data");
        }
        // Without a column, the file is a plain list, and every cell is a value.
        if (!layout_.column) {
            for (const std::string& cell : cells) {
                addCell(cell, line);
            }
            firstGap_.reset(); // Empty cells at the end of a row are no error.
        } else if (*layout_.column < cells.size() && !trimmed(cells[*layout_.column]).empty()) {
            addCell(cells[*layout_.column], line);
        } else if ((followsBlankRow || firstGap_) && isRemark(cells)) {
            noteGap(line); // The remark is a footer, unless a value follows it.
        } else {
            refuseMissingValue(line);
        }
    }

    [[nodiscard]] HostArray toArray() const { return numbers_.toArray(); }

private:
    /// A quote that is left open swallows the rows below it into one cell. To detect that, this refuses a
    /// cell of several lines if any of those lines would be a whole row of data.
    void requireClosedQuotes(const Row& cells, std::uint64_t line) const {
        if (layout_.width <= 1) {
            return;
        }
        for (std::size_t index = 0; index < cells.size(); ++index) {
            if (cells[index].find('\n') == std::string::npos) {
                continue;
            }
            const std::vector<std::string> lines = split(cells[index], '\n');
            // Rebuild each line of the cell as the row that it would be without the quote. On the first line,
            // `index` empty cells stand in for those before the quote.
            Row row(index);
            for (const std::string& text : lines) {
                const Row parts = split(text, layout_.separator);
                row.insert(row.end(), parts.begin(), parts.end());
                if (isWholeRowOfData(row)) {
                    // `line` is where the row ends, so count back to where the cell began.
                    throw InputError(SourceLine{.line = line + 1 - lines.size()},
                                     "a quote opens here and takes in the rows below; close it on this line");
                }
                row.clear();
            }
        }
    }

    [[nodiscard]] bool isWholeRowOfData(const Row& cells) const {
        const std::size_t column = layout_.column.value_or(0);
        return cells.size() == layout_.width && column < cells.size() &&
               parseCell(cells[column], layout_.decimalMark);
    }

    void noteGap(std::uint64_t line) {
        if (!firstGap_) {
            firstGap_ = line;
        }
    }

    void addCell(const std::string& cell, std::uint64_t line) {
        // A row of a list may end in separators. An empty cell before a value is an error, since
        // skipping it would shift the later values.
        if (trimmed(cell).empty()) {
            noteGap(line);
            return;
        }
        if (firstGap_) {
            refuseMissingValue(*firstGap_);
        }
        const auto value = parseCell(cell, layout_.decimalMark);
        if (!value || !canRepresent<double>(*value)) {
            throw InputError(SourceLine{.line = line}, "{} is not a number{}", excerpt(cell),
                             layout_.decimalMark == ',' ? " with a decimal comma, as the others are" : "");
        }
        // An e marks an exponent, and an n marks "inf" or "nan".
        const bool isWrittenAsInteger = cell.find_first_of("eEnN") == std::string::npos &&
                                        cell.find(layout_.decimalMark) == std::string::npos;
        numbers_.add(*value, isWrittenAsInteger);
    }

    TableLayout layout_;
    NumberList numbers_;
    /// The line of the first empty cell or remark since the last value. It is an error if a value follows.
    std::optional<std::uint64_t> firstGap_;
    std::uint64_t lastLine_ = 0;
};

/// Reads the numbers of a text file. Its first piece shows what the file is. A printed list such as "[1, 2]"
/// is then read whole. For a table, findLayout() infers the layout from that piece, and the file is read
/// piece by piece.
HostArray readText(QIODevice& file, const std::string& column) {
    if (static_cast<std::uint64_t>(file.size()) > maxTextDataBytes) {
        throw InputError("text data has a limit of {}; save larger data as .npy",
                         formatBytes(maxTextDataBytes));
    }
    QTextStream stream(&file);
    // Reads on, and returns UTF-8 with \n line ends and ASCII minus signs. Empty at the end of the file.
    const auto nextPiece = [&] {
        QString piece = stream.read(pieceCharacters);
        if (piece.endsWith('\r')) {
            piece += stream.read(1); // so that a \r\n is not split between two pieces
        }
        // U+2212 is the typographic minus sign.
        const QChar minusSign(0x2212);
        return piece.replace("\r\n", "\n").replace('\r', '\n').replace(minusSign, '-').toStdString();
    };
    const std::string opening = nextPiece();
    if (const std::size_t zero = opening.find('\0'); zero != std::string::npos) {
        throw InputError(
            "this is neither text nor a .npy file: line {} holds a zero byte. Load a picture or a "
            "sound in Python, and store it with numpy.save",
            std::ranges::count(opening.substr(0, zero), '\n') + 1);
    }
    if (isPrintedArray(opening) && column.empty()) {
        std::string text = opening;
        while (!stream.atEnd()) {
            text += nextPiece();
        }
        NumberList numbers;
        readPrintedArray(text, [&](Number value, bool isInteger) { numbers.add(value, isInteger); });
        return numbers.toArray();
    }
    std::string_view sample = opening;
    if (!stream.atEnd()) {
        // The first piece may end in the middle of a row, which would mislead findLayout(). Leave that row
        // out, or only the last number if the piece is one line.
        const bool hasSeveralLines = opening.find('\n') != std::string::npos;
        sample = sample.substr(0, sample.rfind(hasSeveralLines ? '\n' : ' '));
    }
    const TableLayout layout = findLayout(sample, column);

    TextReader numbers(layout);
    // A lone empty cell is a line that holds only "", which is how pandas saves a missing value in a table of
    // one column. The reader gives no row for such a line, so it has to be asked.
    CsvReader reader(layout.separator, [&](const Row& cells, std::uint64_t line) {
        if (const auto gap = reader.takeLoneEmptyCell(); gap && line >= layout.firstLine) {
            refuseMissingValue(*gap);
        }
        numbers.addRow(cells, line);
    });
    for (std::string piece = opening; !piece.empty(); piece = nextPiece()) {
        reader.feed(piece);
    }
    reader.finish();
    if (const auto gap = reader.takeLoneEmptyCell()) {
        refuseMissingValue(*gap);
    }
    HostArray values = numbers.toArray();
    if (values.size() == 0) {
        throw InputError("the column holds no numbers");
    }
    return values;
}

/// Reads a .npy file, or text as an array of one dimension.
ShapedArray readShapedData(QIODevice& file, const std::string& column) {
    if (file.peek(npyMagic.size()).toStdString() != npyMagic) {
        HostArray values = readText(file, column);
        const std::uint64_t size = values.size();
        return {std::move(values), {size}};
    }
    if (!column.empty()) {
        throw InputError("a .npy file has no columns; leave {} out", Option{"--column"});
    }
    return readNpy(file);
}

/// Drops the shape, and widens f16 to f32. Throws InputError for records and complex numbers.
HostArray plainValuesOf(ShapedArray array) {
    if (!array.compoundType.empty()) {
        throw InputError("the array holds {}, which only a job file's buffer takes; save one part of them",
                         array.compoundType.starts_with('[') ? "records" : "complex numbers");
    }
    if (array.values.type() == ElementType::F16) {
        return widenedHalves(array.values.view());
    }
    return std::move(array.values);
}

[[noreturn]] void refuseValue(std::size_t index, auto value, ElementType type) {
    throw InputError("value {} is {}, which {} cannot hold; choose another {}", index + 1, value,
                     nameOf(type), Option{"--type"});
}

} // namespace

ShapedArray readShapedDataFile(const std::string& path, const std::string& column,
                               const std::string& usualMember) {
    QFile file(QString::fromStdString(path));
    openForReading(file, /*maxBytes=*/std::numeric_limits<std::uint64_t>::max());
    return inFile(path, [&] {
        const bool isZipArchive = file.peek(4) == "PK\x03\x04";
        if (isZipArchive) {
            return readNpz(path, column, usualMember);
        }
        return readShapedData(file, column);
    });
}

HostArray readData(QIODevice& file, const std::string& column) {
    return plainValuesOf(readShapedData(file, column));
}

HostArray readDataFile(const std::string& path, const std::string& column) {
    ShapedArray array = readShapedDataFile(path, column);
    return inFile(path, [&] { return plainValuesOf(std::move(array)); });
}

std::shared_ptr<const HostArray> converted(std::shared_ptr<const HostArray> values, ElementType type) {
    if (values->type() == type) {
        return values;
    }
    // The host stores f16 values only as their bits, so conversions from and to f16 take their own paths.
    if (values->type() == ElementType::F16) {
        return converted(std::make_shared<HostArray>(widenedHalves(values->view())), type);
    }
    if (type == ElementType::F16) {
        values->view().visit([&](auto source) {
            for (std::size_t index = 0; index < source.size(); ++index) {
                if (const auto value = static_cast<double>(source[index]);
                    std::isfinite(value) && std::abs(value) > largestHalf) {
                    refuseValue(index, value, type);
                }
            }
        });
        return std::make_shared<HostArray>(roundedToHalves(values->view()));
    }
    // The two visits find the C++ types: `source` is a span of the old type, and T is the new type.
    auto result = std::make_shared<HostArray>(type, values->size());
    values->view().visit([&](auto source) {
        visitType(type, [&]<typename T>(T) {
            const std::span<T> target = result->as<T>();
            for (std::size_t index = 0; index < source.size(); ++index) {
                if (!canRepresent<T>(source[index])) {
                    refuseValue(index, source[index], type);
                }
                target[index] = static_cast<T>(static_cast<Number>(source[index]));
            }
        });
    });
    return result;
}

} // namespace kernelscope
