// A .npy file has a signature, a version, the length of its header, the header, and then the values. The
// header is a Python dictionary such as {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3)}. Its
// 'descr' is called the description here. It is a type code, or for records (C structs) a list of fields.

#include "formats/npy.hpp"

#include "base/system.hpp"

#include <QRegularExpression>
#include <QtEndian>

#include <bit>
#include <cstring>
#include <ranges>
#include <set>

namespace kernelscope {
namespace {

constexpr char nativeOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr char foreignOrder = std::endian::native == std::endian::little ? '>' : '<';
constexpr std::uint32_t maxHeaderBytes = 64 * KiB;
constexpr std::size_t maxDimensions = 64; // NumPy's own limit

/// Returns NumPy's type code, such as "f4" or "u1".
std::string codeOf(ElementType type) {
    return fmt::format("{}{}", nameOf(type).front(), byteSize(type));
}

/// What one entry of an array is made of.
struct ItemType {
    std::optional<ElementType> element; ///< Empty for padding, text, or fields of several types.
    std::uint64_t bytes = 0;
    bool isSwapped = false; ///< Whether its byte order is not this machine's.
};

struct Header {
    ItemType item;
    std::string description;
    bool isColumnMajor = false;
    std::vector<std::uint64_t> shape;
};

/// Parses the inside of a Python tuple, such as "2, 3" or "5,".
std::vector<std::uint64_t> lengthsIn(const std::string& tuple) {
    std::vector<std::uint64_t> lengths;
    for (std::string length : split(tuple, ',')) {
        std::erase(length, 'L'); // Python 2 wrote 3L
        if (!length.empty()) {
            lengths.push_back(parseCount(length));
        }
    }
    return lengths;
}

/// Reads a code such as "<f4": an optional character for the byte order, a letter for the kind of value, and
/// its size in bytes. Padding (V) and text (S) are allowed only if `isField`, that is, within a record.
ItemType simpleTypeOf(const std::string& description, bool isField) {
    const bool hasByteOrder = description.find_first_of("<>|=") == 0;
    const std::string code = description.substr(hasByteOrder ? 1 : 0);
    if (isField && (code.starts_with('V') || code.starts_with('S'))) {
        return {std::nullopt, parseCount(code.substr(1))};
    }
    std::string elementCode = code;
    std::uint64_t elementCount = 1;
    if (code == "b1") {
        elementCode = "u1"; // a boolean
    } else if (code == "c8") {
        elementCode = "f4"; // a complex number
        elementCount = 2;
    } else if (code == "c16") {
        elementCode = "f8";
        elementCount = 2;
    }
    for (const char* name : EnumNames<ElementType>::names) {
        const auto type = parseEnum<ElementType>(name);
        if (codeOf(type) == elementCode) {
            return {type, elementCount * byteSize(type), description.front() == foreignOrder};
        }
    }
    throw InputError("the array holds {}; convert it to an integer type, float32 or float64",
                     code.starts_with('O') ? "Python objects" : excerpt(description));
}

/// Reads a list of fields such as "[('x', '<f4'), ('near', [('id', '<i4')], (26,))]". Each entry has a name,
/// a type, and for an array a shape. A type may itself be a list. The resulting layout is flat, with a field
/// for every single number: here x, near[0].id, near[1].id and so on.
class RecordParser {
public:
    explicit RecordParser(const std::string& description) {
        // A token is a string in single or double quotes, a word, or any other character.
        static const QRegularExpression token(R"re('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|\w+|\S)re");
        for (const QRegularExpressionMatch& match : token.globalMatch(QString::fromStdString(description))) {
            tokens_.push_back(match.captured().toStdString());
        }
        layout_ = readList(/*depth=*/0);
        require(layout_.bytes > 0 && next_ == tokens_.size());
    }

    /// The record as one entry of the array. It has an element type only if all of its fields have the same.
    [[nodiscard]] ItemType itemType() const {
        if (fieldTypes_.size() == 1) {
            return {*fieldTypes_.begin(), layout_.bytes};
        }
        return {std::nullopt, layout_.bytes};
    }

    /// A record with too many fields to list gives only its size.
    [[nodiscard]] RecordLayout layout() const {
        if (hasTooManyFields_) {
            return {layout_.bytes};
        }
        return layout_;
    }

private:
    static void require(bool isWellFormed) {
        if (!isWellFormed) {
            throw InputError("the .npy header is damaged: its fields cannot be read");
        }
    }

    /// Moves past the next token if it is `token`, and returns whether it did.
    bool accept(std::string_view token) {
        const bool isNext = next_ < tokens_.size() && tokens_[next_] == token;
        if (isNext) {
            ++next_;
        }
        return isNext;
    }

    const std::string& take() {
        require(next_ < tokens_.size());
        return tokens_[next_++];
    }

    std::string readString() {
        const std::string& token = take();
        require(token.size() > 1 && (token.front() == '\'' || token.front() == '"'));
        return token.substr(1, token.size() - 2);
    }

    /// A name may come with a title, as in ('The mass', 'm').
    std::string readName() {
        if (!accept("(")) {
            return readString();
        }
        take(); // the title
        require(accept(","));
        std::string name = readString();
        require(accept(")"));
        return name;
    }

    /// Reads the ", (2, 3)" that follows the type of an array member. Empty for any other member.
    std::vector<std::uint64_t> readShape() {
        std::string tuple;
        if (accept(",") && accept("(")) {
            while (!accept(")")) {
                tuple += take();
            }
        }
        return lengthsIn(tuple);
    }

    /// Reads the type of one member of a record. The fields of the result have only the ends of their names,
    /// such as ".id" or "[2]". The caller puts the member's name before them.
    RecordLayout readType(std::size_t depth) {
        if (next_ < tokens_.size() && tokens_[next_] == "[") {
            return readList(depth + 1);
        }
        const std::string code = readString();
        require(code.size() > 1);
        const ItemType type = simpleTypeOf(code, /*isField=*/true);
        if (type.isSwapped) {
            throw InputError(
                "the records have another byte order than this machine; convert them with astype()");
        }
        fieldTypes_.insert(type.element);
        if (!type.element) {
            const bool isText = code.find('S') != std::string::npos;
            if (isText) {
                return repeated({.bytes = 1, .fields = {RecordField()}}, type.bytes); // a field for each byte
            }
            return {type.bytes}; // padding
        }
        const bool isComplex = type.bytes > byteSize(*type.element);
        if (isComplex) {
            return {type.bytes, {{".real", *type.element, 0}, {".imag", *type.element, type.bytes / 2}}};
        }
        return {type.bytes, {{"", *type.element, 0}}};
    }

    /// Reads "[(name, type, shape), ...]". `depth` is the number of records around this one.
    RecordLayout readList(std::size_t depth) {
        // The limit for dimensions also serves to bound this recursion.
        require(depth < maxDimensions && accept("["));
        RecordLayout record;
        while (!accept("]")) {
            require(accept("("));
            std::string name = readName();
            if (depth > 0) {
                name.insert(0, ".");
            }
            require(accept(","));
            RecordLayout member = readType(depth);
            const std::vector<std::uint64_t> shape = readShape();
            require(shape.size() <= maxDimensions && accept(")"));
            // The last axis is the innermost array, so it is built first.
            for (const std::uint64_t length : std::views::reverse(shape)) {
                member = repeated(member, length);
            }
            append(record, name, member);
            accept(",");
        }
        return record;
    }

    /// The layout of an array of `count` elements, whose fields' names start with "[0]", "[1]" and so on.
    RecordLayout repeated(const RecordLayout& element, std::uint64_t count) {
        RecordLayout array;
        for (std::uint64_t index = 0; index < count && !element.fields.empty() && !hasTooManyFields_;
             ++index) {
            append(array, fmt::format("[{}]", index), element);
        }
        array.bytes = saturatingProduct(element.bytes, count);
        return array;
    }

    /// Adds `member` at the end of `record`, with `name` before each of its fields' names. Once there are too
    /// many fields, it adds only the bytes.
    void append(RecordLayout& record, const std::string& name, const RecordLayout& member) {
        // A record must stay below 1 GiB, so that a damaged header cannot overflow the offsets.
        require(member.bytes < GiB - record.bytes);
        if (record.fields.size() + member.fields.size() > RecordLayout::mostFields) {
            hasTooManyFields_ = true;
        }
        for (std::size_t index = 0; index < member.fields.size() && !hasTooManyFields_; ++index) {
            const RecordField& field = member.fields[index];
            record.fields.push_back({name + field.name, field.type, record.bytes + field.offset});
        }
        record.bytes += member.bytes;
    }

    std::vector<std::string> tokens_;
    std::size_t next_ = 0; ///< The index of the first token that has not been read.
    /// The types of all fields so far. An empty entry stands for padding or text.
    std::set<std::optional<ElementType>> fieldTypes_;
    bool hasTooManyFields_ = false;
    RecordLayout layout_;
};

/// Reads the file up to its first value, and returns the header's dictionary as text.
QString readHeaderText(QIODevice& file) {
    // The signature has six bytes, and the major and the minor version have one each.
    const QByteArray opening = file.read(8);
    if (opening.size() < 8 || !opening.startsWith(QByteArrayView(npyMagic))) {
        throw InputError("this is not a .npy file: it does not begin with NumPy's signature");
    }
    const int version = static_cast<unsigned char>(opening[6]);
    if (version < 1 || version > 3) {
        throw InputError(".npy version {} is not one of versions 1 to 3", version);
    }
    // The header's length is little-endian, and has two bytes in version 1 and four later. Zeros widen it to
    // four.
    const QByteArray lengthField = file.read(version == 1 ? 2 : 4).leftJustified(4, '\0');
    const auto length = qFromLittleEndian<std::uint32_t>(lengthField.constData());
    return QString::fromUtf8(file.read(std::min(length, maxHeaderBytes)));
}

/// `description` is a Python literal: a list of fields, or a code in quotes.
ItemType itemTypeOf(const std::string& description) {
    if (description.starts_with('[')) {
        return RecordParser(description).itemType();
    }
    return simpleTypeOf(description.substr(1, description.size() - 2), /*isField=*/false);
}

Header parseHeader(const QString& text) {
    // Returns the value of a key in the header. `value` is a pattern whose first group captures it.
    const auto field = [&](const char* key, const char* value) {
        const auto match = QRegularExpression(QString(R"(['"]%1['"]\s*:\s*%2)").arg(key, value)).match(text);
        if (!match.hasMatch()) {
            throw InputError("the .npy header is damaged: it gives no {}", key);
        }
        return match.captured(1).toStdString();
    };
    // The description is a list in square brackets, or a code in quotes.
    const std::string description = field("descr", R"((\[.*\]|['"][^'"]+['"]))");
    const Header header{.item = itemTypeOf(description),
                        .description = description,
                        .isColumnMajor = field("fortran_order", "(True|False)") == "True",
                        .shape = lengthsIn(field("shape", R"(\(([^)]*)\))"))};
    if (header.shape.size() > maxDimensions) {
        throw InputError("the array has {} dimensions, and the limit is {}", header.shape.size(),
                         maxDimensions);
    }
    return header;
}

/// Reorders an array from Fortran's order to C's. `width` is the size in bytes of one entry of the array.
HostArray toRowMajor(const HostArray& columnMajor, const std::vector<std::uint64_t>& shape,
                     std::uint64_t width) {
    // For each axis, how many entries apart two neighbours along it are in the row-major array.
    std::vector<std::uint64_t> strides(shape.size(), 1);
    for (std::size_t axis = shape.size() - 1; axis > 0; --axis) {
        strides[axis - 1] = strides[axis] * shape[axis];
    }
    HostArray rowMajor(columnMajor.type(), columnMajor.size());
    const std::span<const std::byte> source = columnMajor.view().bytes;
    for (std::uint64_t index = 0; index < source.size() / width; ++index) {
        // Split the index into coordinates, of which the first varies fastest, and find their row-major
        // place.
        std::uint64_t place = 0;
        std::uint64_t rest = index;
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            place += (rest % shape[axis]) * strides[axis];
            rest /= shape[axis];
        }
        std::memcpy(&rowMajor.bytes()[place * width], &source[index * width], width);
    }
    return rowMajor;
}

} // namespace

RecordLayout recordLayoutOf(const std::string& description) {
    if (!description.starts_with('[')) {
        return {};
    }
    return RecordParser(description).layout();
}

ShapedArray readNpy(QIODevice& file) {
    // Read the header, make sure that the values are all there and fit in memory, read them, and then bring
    // them into this machine's byte order and into row-major order.
    const Header header = parseHeader(readHeaderText(file));
    const std::uint64_t size = productOf(header.shape);
    const std::uint64_t width = header.item.bytes;
    const auto available = static_cast<std::uint64_t>(file.bytesAvailable());
    if (saturatingProduct(size, width) > available) {
        throw InputError("the file is cut short: its header promises {} elements, and it holds {}", size,
                         available / width);
    }
    // The limit is half of the memory, because the worker will hold a second copy.
    if (size * width > physicalMemoryBytes() / 2) {
        throw InputError("the array takes {}, and the limit is half of this machine's {}",
                         formatBytes(size * width), formatBytes(physicalMemoryBytes()));
    }

    // Records whose fields have no common type are read as bytes.
    const ElementType type = header.item.element.value_or(ElementType::U8);
    HostArray values(type, size * width / byteSize(type));
    const std::span<std::byte> bytes = values.bytes();
    if (file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes)) {
        throw InputError("{}", file.errorString().toStdString());
    }
    if (file.peek(npyMagic.size()).toStdString() == npyMagic) {
        throw InputError("the file holds several arrays, one after another; save one, or use numpy.savez");
    }
    std::string compoundType;
    const bool isRecordOrComplex = header.description.starts_with('[') || width != byteSize(type);
    if (isRecordOrComplex) {
        compoundType = header.description;
    }
    if (header.item.isSwapped) {
        for (std::uint64_t first = 0; first < bytes.size(); first += byteSize(type)) {
            std::ranges::reverse(bytes.subspan(first, byteSize(type)));
        }
        std::ranges::replace(compoundType, foreignOrder, nativeOrder);
    }
    if (header.isColumnMajor && header.shape.size() > 1) {
        values = toRowMajor(values, header.shape, width);
    }
    return {.values = std::move(values),
            .shape = header.shape,
            .compoundType = compoundType,
            .isRawBytes = !header.item.element};
}

std::string npyHeaderOf(ElementType type, const std::vector<std::uint64_t>& shape) {
    const std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},), }}",
                                           nativeOrder, codeOf(type), fmt::join(shape, ", "));
    // As NumPy does, pad the header with spaces and a newline, so that the values start at a multiple of 64.
    constexpr std::size_t prefixLength = 10; // the signature, the version and the length
    const std::size_t length = roundUp(prefixLength + header.size() + 1, 64) - prefixLength;
    // Version 1.0, and then the header's length as two little-endian bytes.
    const std::array<char, 4> versionAndLength{1, 0, static_cast<char>(length % 256),
                                               static_cast<char>(length / 256)};
    return fmt::format("{}{}{:<{}}\n", npyMagic,
                       std::string_view(versionAndLength.data(), versionAndLength.size()), header,
                       length - 1);
}

void NpyWriter::append(ArrayView piece, std::uint64_t totalSize) {
    if (!hasHeader_) {
        if (shape_.empty()) {
            shape_.push_back(totalSize);
        }
        file_.write(npyHeaderOf(piece.type, shape_));
        hasHeader_ = true;
    }
    file_.write({reinterpret_cast<const char*>(piece.bytes.data()), piece.bytes.size()});
    writtenElements_ += piece.size();
    if (writtenElements_ == totalSize) {
        file_.commit();
    }
}

} // namespace kernelscope
