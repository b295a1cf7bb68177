#include "formats/npy.hpp"

#include "base/system.hpp"

#include <QRegularExpression>
#include <QtEndian>

#include <bit>
#include <cstring>
#include <set>

namespace kernelscope {
namespace {

constexpr char nativeOrder = std::endian::native == std::endian::little ? '<' : '>';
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
    bool isSwapped = false;
};

struct Header {
    ItemType item;
    std::string description;
    bool isColumnMajor = false;
    std::vector<std::uint64_t> shape;
};

std::vector<std::uint64_t> lengthsIn(const std::string& tuple) {
    std::vector<std::uint64_t> lengths;
    for (std::string length : split(tuple, ',')) {
        std::erase(length, 'L');
        if (!length.empty()) {
            lengths.push_back(parseCount(length));
        }
    }
    return lengths;
}

/// Reads a code such as "<f4". Padding and text are allowed only as fields of a record.
ItemType simpleTypeOf(const std::string& description, bool isField) {
    const std::string code =
        description.substr(std::min<std::size_t>(description.find_first_not_of("<>|="), 1));
    if (isField && (code.starts_with('V') || code.starts_with('S'))) {
        return {std::nullopt, parseCount(code.substr(1))};
    }
    const std::map<std::string, std::string> partOf{{"b1", "u1"}, {"c8", "f4"}, {"c16", "f8"}};
    for (const char* name : EnumNames<ElementType>::names) {
        if (const auto type = parseEnum<ElementType>(name);
            codeOf(type) == (partOf.contains(code) ? partOf.at(code) : code)) {
            return {type, byteSize(type) * (code.starts_with('c') ? 2 : 1),
                    description.front() == (nativeOrder == '<' ? '>' : '<')};
        }
    }
    throw InputError("the array holds {}; convert it to an integer type, float32 or float64",
                     code.starts_with('O') ? "Python objects" : excerpt(description));
}

/// Reads a list of fields such as "[('x', '<f4'), ('near', [('id', '<i4')], (26,))]".
class RecordParser {
public:
    explicit RecordParser(const std::string& description) {
        static const QRegularExpression token(R"re('(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|\w+|\S)re");
        for (const QRegularExpressionMatch& match : token.globalMatch(QString::fromStdString(description))) {
            tokens_.push_back(match.captured().toStdString());
        }
        layout_ = readList(0);
        require(layout_.bytes > 0 && next_ == tokens_.size());
    }

    [[nodiscard]] ItemType itemType() const {
        return {types_.size() == 1 ? *types_.begin() : std::nullopt, layout_.bytes};
    }

    [[nodiscard]] RecordLayout layout() const {
        return hasTooManyFields_ ? RecordLayout{layout_.bytes} : layout_;
    }

private:
    static void require(bool isSound) {
        if (!isSound) {
            throw InputError("the .npy header is damaged: its fields cannot be read");
        }
    }

    bool takes(std::string_view token) {
        const bool isNext = next_ < tokens_.size() && tokens_[next_] == token;
        next_ += isNext ? 1 : 0;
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
        if (!takes("(")) {
            return readString();
        }
        take();
        require(takes(","));
        std::string name = readString();
        require(takes(")"));
        return name;
    }

    std::vector<std::uint64_t> readShape() {
        std::string tuple;
        if (takes(",") && takes("(")) {
            while (!takes(")")) {
                tuple += take();
            }
        }
        return lengthsIn(tuple);
    }

    /// The names of the result's fields are endings, such as ".id" or "[2]", for the name of what holds them.
    RecordLayout readType(std::size_t depth) {
        if (next_ < tokens_.size() && tokens_[next_] == "[") {
            return readList(depth + 1);
        }
        const std::string code = readString();
        require(code.size() > 1);
        const ItemType type = simpleTypeOf(code, true);
        if (type.isSwapped) {
            throw InputError(
                "the records have another byte order than this machine; convert them with astype()");
        }
        types_.insert(type.element);
        if (!type.element) {
            const bool isText = code.find('S') != std::string::npos;
            return isText ? repeated({1, {RecordField()}}, type.bytes) : RecordLayout{type.bytes};
        }
        if (type.bytes > byteSize(*type.element)) {
            return {type.bytes, {{".real", *type.element, 0}, {".imag", *type.element, type.bytes / 2}}};
        }
        return {type.bytes, {{"", *type.element, 0}}};
    }

    RecordLayout readList(std::size_t depth) {
        require(depth < maxDimensions && takes("["));
        RecordLayout record;
        while (!takes("]")) {
            require(takes("("));
            const std::string name = readName();
            require(takes(","));
            RecordLayout member = readType(depth);
            const std::vector<std::uint64_t> shape = readShape();
            require(shape.size() <= maxDimensions && takes(")"));
            for (std::size_t axis = shape.size(); axis-- > 0;) {
                member = repeated(member, shape[axis]);
            }
            append(record, depth == 0 ? name : '.' + name, member);
            takes(",");
        }
        return record;
    }

    RecordLayout repeated(const RecordLayout& element, std::uint64_t count) {
        RecordLayout array;
        for (std::uint64_t index = 0; index < count && !element.fields.empty() && !hasTooManyFields_;
             ++index) {
            append(array, fmt::format("[{}]", index), element);
        }
        array.bytes = saturatingProduct(element.bytes, count);
        return array;
    }

    void append(RecordLayout& record, const std::string& name, const RecordLayout& member) {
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
    std::size_t next_ = 0;
    std::set<std::optional<ElementType>> types_;
    bool hasTooManyFields_ = false;
    RecordLayout layout_;
};

QString readHeaderText(QIODevice& file) {
    const QByteArray opening = file.read(8);
    if (opening.size() < 8 || !opening.startsWith(QByteArrayView(npyMagic))) {
        throw InputError("this is not a .npy file: it does not begin with NumPy's signature");
    }
    const int version = static_cast<unsigned char>(opening[6]);
    if (version < 1 || version > 3) {
        throw InputError(".npy version {} is not one of versions 1 to 3", version);
    }
    const auto length =
        qFromLittleEndian<std::uint32_t>(file.read(version == 1 ? 2 : 4).leftJustified(4, '\0').constData());
    return QString::fromUtf8(file.read(std::min(length, maxHeaderBytes)));
}

Header parseHeader(const QString& text) {
    const auto field = [&](const char* key, const char* value) {
        const auto match = QRegularExpression(QString(R"(['"]%1['"]\s*:\s*%2)").arg(key, value)).match(text);
        if (!match.hasMatch()) {
            throw InputError("the .npy header is damaged: it gives no {}", key);
        }
        return match.captured(1).toStdString();
    };
    const std::string description = field("descr", R"((\[.*\]|['"][^'"]+['"]))");
    const Header header{.item = description.starts_with('[')
                                    ? RecordParser(description).itemType()
                                    : simpleTypeOf(description.substr(1, description.size() - 2), false),
                        .description = description,
                        .isColumnMajor = field("fortran_order", "(True|False)") == "True",
                        .shape = lengthsIn(field("shape", R"(\(([^)]*)\))"))};
    if (header.shape.size() > maxDimensions) {
        throw InputError("the array has {} dimensions, and the limit is {}", header.shape.size(),
                         maxDimensions);
    }
    return header;
}

HostArray toRowMajor(const HostArray& columnMajor, const std::vector<std::uint64_t>& shape,
                     std::uint64_t width) {
    std::vector<std::uint64_t> strides(shape.size(), 1);
    for (std::size_t axis = shape.size() - 1; axis > 0; --axis) {
        strides[axis - 1] = strides[axis] * shape[axis];
    }
    HostArray rowMajor(columnMajor.type(), columnMajor.size());
    const std::span<const std::byte> source = columnMajor.view().bytes;
    for (std::uint64_t index = 0; index < source.size() / width; ++index) {
        std::uint64_t place = 0;
        for (std::uint64_t axis = 0, rest = index; axis < shape.size(); rest /= shape[axis++]) {
            place += rest % shape[axis] * strides[axis];
        }
        std::memcpy(&rowMajor.bytes()[place * width], &source[index * width], width);
    }
    return rowMajor;
}

} // namespace

RecordLayout recordLayoutOf(const std::string& description) {
    return description.starts_with('[') ? RecordParser(description).layout() : RecordLayout();
}

ShapedArray readNpy(QIODevice& file) {
    const Header header = parseHeader(readHeaderText(file));
    const std::uint64_t size = productOf(header.shape);
    const std::uint64_t width = header.item.bytes;
    const auto available = static_cast<std::uint64_t>(file.bytesAvailable());
    if (saturatingProduct(size, width) > available) {
        throw InputError("the file is cut short: its header promises {} elements, and it holds {}", size,
                         available / width);
    }
    // The worker holds a second copy.
    if (size * width > physicalMemoryBytes() / 2) {
        throw InputError("the array takes {}, and the limit is half of this machine's {}",
                         formatBytes(size * width), formatBytes(physicalMemoryBytes()));
    }

    const ElementType type = header.item.element.value_or(ElementType::U8);
    HostArray values(type, size * width / byteSize(type));
    const std::span<std::byte> bytes = values.bytes();
    if (file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes)) {
        throw InputError("{}", file.errorString().toStdString());
    }
    if (file.peek(npyMagic.size()).toStdString() == npyMagic) {
        throw InputError("the file holds several arrays, one after another; save one, or use numpy.savez");
    }
    for (std::uint64_t first = 0; header.item.isSwapped && first < bytes.size(); first += byteSize(type)) {
        std::ranges::reverse(bytes.subspan(first, byteSize(type)));
    }
    const bool isCompound = header.description.starts_with('[') || width != byteSize(type);
    std::string description = isCompound ? header.description : "";
    if (header.item.isSwapped) {
        std::ranges::replace(description, nativeOrder == '<' ? '>' : '<', nativeOrder);
    }
    return {header.isColumnMajor && header.shape.size() > 1 ? toRowMajor(values, header.shape, width)
                                                            : std::move(values),
            header.shape, description, !header.item.element};
}

void NpyWriter::append(ArrayView piece, std::uint64_t totalSize) {
    if (!written_) {
        const std::string header = fmt::format(
            "{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},), }}", nativeOrder, codeOf(piece.type),
            fmt::join(shape_.empty() ? std::vector{totalSize} : shape_, ", "));
        constexpr std::size_t prefixLength = 10;
        const std::size_t length =
            roundUp(prefixLength + header.size() + 1, 64) - prefixLength; // as NumPy aligns
        const std::array<char, 4> versionAndLength{1, 0, static_cast<char>(length % 256),
                                                   static_cast<char>(length / 256)};
        file_.write(npyMagic);
        file_.write({versionAndLength.data(), versionAndLength.size()});
        file_.write(fmt::format("{:<{}}\n", header, length - 1));
    }
    file_.write({reinterpret_cast<const char*>(piece.bytes.data()), piece.bytes.size()});
    written_ = written_.value_or(0) + piece.size();
    if (written_ == totalSize) {
        file_.commit();
    }
}

} // namespace kernelscope
