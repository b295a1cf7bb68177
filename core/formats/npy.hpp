#pragma once

#include "base/host_array.hpp"
#include "base/record_layout.hpp"
#include "formats/files.hpp"

#include <QIODevice>

#include <string>

namespace kernelscope {

inline constexpr std::string_view npyMagic = "\x93NUMPY";

/// The values of a data file in row-major order, with what the file says about their arrangement.
struct ShapedArray {
    /// A complex number is two floats. A record is its fields if they have one type, and else its bytes.
    HostArray values;
    std::vector<std::uint64_t> shape; ///< Counts whole records or complex numbers.
    /// For records and complex numbers, NumPy's description of their type as a Python literal. Otherwise
    /// empty.
    std::string compoundType;
    bool isRawBytes = false; ///< Whether `values` are the bytes of records whose fields have no common type.
};

/// Reads NumPy's .npy format, versions 1 to 3. Throws InputError.
ShapedArray readNpy(QIODevice& file);

/// The layout of the records that a ShapedArray::compoundType describes. Text counts as bytes, and a complex
/// number as two floats. There are no fields unless the description is a list. Throws InputError.
RecordLayout recordLayoutOf(const std::string& description);

/// Reads the array `member` of a file from numpy.savez or savez_compressed. If `member` is empty, reads the
/// only array, or else the one named `usual`. Throws InputError. It is defined in npz.cpp.
ShapedArray readNpz(const std::string& path, const std::string& member, const std::string& usual = {});

/// The names of the arrays in a .npz file. Throws InputError.
std::vector<std::string> npzMembersOf(const std::string& path);
/// Writes arrays of one dimension, as numpy.savez_compressed does. Throws InputError.
void writeNpz(const std::string& path, const std::map<std::string, HostArray>& arrays);

/// What a .npy file holds before its values.
std::string npyHeaderOf(ElementType type, const std::vector<std::uint64_t>& shape);

/// Writes an array piece by piece. The file appears only after the last piece is written.
class NpyWriter {
public:
    /// Without a `shape`, the array has one dimension.
    explicit NpyWriter(const std::string& path, std::vector<std::uint64_t> shape = {})
        : file_(path), shape_(std::move(shape)) {}

    /// `totalSize` is the number of elements in all the pieces together.
    void append(ArrayView piece, std::uint64_t totalSize);

private:
    AtomicFile file_;
    std::vector<std::uint64_t> shape_;
    bool hasHeader_ = false;
    std::uint64_t writtenElements_ = 0;
};

} // namespace kernelscope
