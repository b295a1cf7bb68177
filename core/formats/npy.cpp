#include "formats/npy.hpp"

#include "base/system.hpp"

#include <QRegularExpression>
#include <QtEndian>

#include <bit>
#include <cstring>

namespace kernelscope {
namespace {

constexpr char nativeOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr std::uint32_t maxHeaderBytes = 64 * KiB;
constexpr std::size_t maxDimensions = 64; // NumPy's own limit

/// Returns NumPy's type code, such as "f4" or "u1".
std::string codeOf(ElementType type) {
    return fmt::format("{}{}", nameOf(type).front(), byteSize(type));
}

struct Header {
    ElementType type = ElementType::U8;
    bool isSwapped = false;
    bool isColumnMajor = false;
    std::vector<std::uint64_t> shape;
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
    const std::string description = field("descr", R"(['"]?([^'"]+))");
    const std::string code =
        description.substr(std::min<std::size_t>(description.find_first_not_of("<>|="), 1));
    const auto* type = std::ranges::find(allElementTypes, code == "b1" ? "u1" : code, codeOf);
    if (type == allElementTypes.end()) {
        throw InputError("the array holds {}; convert it to an integer type, float32 or float64",
                         code.starts_with('O') ? "Python objects"
                         : description == "[(" ? "records"
                                               : excerpt(description));
    }
    Header header{.type = *type,
                  .isSwapped = description.front() == (nativeOrder == '<' ? '>' : '<'),
                  .isColumnMajor = field("fortran_order", "(True|False)") == "True"};
    for (std::string length : split(field("shape", R"(\(([^)]*)\))"), ',')) {
        std::erase(length, 'L');
        if (!length.empty()) {
            header.shape.push_back(parseCount(length));
        }
    }
    if (header.shape.size() > maxDimensions) {
        throw InputError("the array has {} dimensions, and the limit is {}", header.shape.size(),
                         maxDimensions);
    }
    return header;
}

HostArray toRowMajor(const HostArray& columnMajor, const std::vector<std::uint64_t>& shape) {
    std::vector<std::uint64_t> strides(shape.size(), 1);
    for (std::size_t axis = shape.size() - 1; axis > 0; --axis) {
        strides[axis - 1] = strides[axis] * shape[axis];
    }
    HostArray rowMajor(columnMajor.type(), columnMajor.size());
    columnMajor.view().visit([&]<typename T>(std::span<const T> values) {
        const std::span<T> target = rowMajor.as<T>();
        for (std::uint64_t index = 0; index < values.size(); ++index) {
            std::uint64_t place = 0;
            for (std::uint64_t axis = 0, rest = index; axis < shape.size(); rest /= shape[axis++]) {
                place += rest % shape[axis] * strides[axis];
            }
            target[place] = values[index];
        }
    });
    return rowMajor;
}

} // namespace

HostArray readNpy(QIODevice& file) {
    const Header header = parseHeader(readHeaderText(file));
    std::uint64_t size = 1;
    for (const std::uint64_t length : header.shape) {
        size = saturatingProduct(size, length);
    }
    const std::uint64_t width = byteSize(header.type);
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

    HostArray values(header.type, size);
    const std::span<std::byte> bytes = values.bytes();
    if (file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes)) {
        throw InputError("{}", file.errorString().toStdString());
    }
    for (std::uint64_t first = 0; header.isSwapped && first < bytes.size(); first += width) {
        std::ranges::reverse(bytes.subspan(first, width));
    }
    if (header.isColumnMajor && header.shape.size() > 1) {
        return toRowMajor(values, header.shape);
    }
    return values;
}

void NpyWriter::append(ArrayView piece, std::uint64_t totalSize) {
    if (!written_) {
        constexpr std::size_t paddedLength =
            118; // plus the 10-byte prefix gives 128; NumPy aligns the data to 64 bytes
        const std::string header =
            fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},), }}", nativeOrder,
                        codeOf(piece.type), totalSize);
        const std::array<char, 4> versionAndLength{1, 0, paddedLength, 0};
        file_.write(npyMagic);
        file_.write({versionAndLength.data(), versionAndLength.size()});
        file_.write(fmt::format("{:<{}}\n", header, paddedLength - 1));
    }
    file_.write({reinterpret_cast<const char*>(piece.bytes.data()), piece.bytes.size()});
    written_ = written_.value_or(0) + piece.size();
    if (written_ == totalSize) {
        file_.commit();
    }
}

} // namespace kernelscope
