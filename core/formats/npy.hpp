#pragma once

#include "base/host_array.hpp"
#include "formats/files.hpp"

#include <QIODevice>

#include <string>

namespace kernelscope {

inline constexpr std::string_view npyMagic = "\x93NUMPY";

/// NumPy's format, versions 1 to 3. An array of any shape is flattened in row-major order, as by
/// numpy.ravel. Throws InputError.
HostArray readNpy(QIODevice& file);

/// Writes a one-dimensional array piece by piece. The file appears only after the last piece is written.
class NpyWriter {
public:
    explicit NpyWriter(const std::string& path) : file_(path) {}

    void append(ArrayView piece, std::uint64_t totalSize);

private:
    AtomicFile file_;
    std::optional<std::uint64_t> written_;
};

} // namespace kernelscope
