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
ItemType recordTypeOf(const QString& description) {
    // A field's type and the end of a nested list may each be followed by a shape.
    static const QRegularExpression part(
        R"re((\[)|(?:,\s*'([<>|=]\w+(?:\[\w+\])?)'|\])(?:\s*,\s*\(([\dL, ]*)\))?)re");
    std::vector<std::uint64_t> openLists{0};
    std::set<std::optional<ElementType>> types;
    for (const QRegularExpressionMatch& match : part.globalMatch(description)) {
        if (match.hasCaptured(1)) {
            openLists.push_back(0);
            continue;
        }
        std::uint64_t bytes = openLists.back();
        if (match.hasCaptured(2)) {
            const ItemType field = simpleTypeOf(match.captured(2).toStdString(), true);
            if (field.isSwapped) {
                throw InputError(
                    "the records have another byte order than this machine; convert them with astype()");
            }
            types.insert(field.element);
            bytes = field.bytes;
        } else if (openLists.size() > 1) {
            openLists.pop_back();
        }
        bytes = saturatingProduct(bytes, productOf(lengthsIn(match.captured(3).toStdString())));
        openLists.back() += std::min(bytes, GiB);
    }
    if (openLists.size() != 1 || openLists.front() == 0 || openLists.front() >= GiB) {
        throw InputError("the .npy header is damaged: its fields cannot be read");
    }
    return {types.size() == 1 ? *types.begin() : std::nullopt, openLists.front()};
}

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
                                    ? recordTypeOf(QString::fromStdString(description))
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
