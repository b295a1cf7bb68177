#pragma once

#include "formats/npy.hpp"

#include <QIODevice>

#include <memory>
#include <string>

namespace kernelscope {

inline constexpr std::uint64_t maxTextDataBytes = 4 * GiB;

// All throw InputError.

/// Reads input data from a .npy or .npz file or from text. `column` selects one of several columns or arrays.
/// Text is read as the first of i32, i64 and u64 that fits if all values are written as integers, and
/// otherwise as f64. Values of f16 are widened to f32.
HostArray readDataFile(const std::string& path, const std::string& column);
/// Like readDataFile(), for an open .npy file or text. It does not take .npz.
HostArray readData(QIODevice& file, const std::string& column);
/// Like readDataFile(), but also returns the shape, takes records and complex numbers, and leaves f16 as it
/// is. If `column` is empty and a .npz file has several arrays, the one named `usualMember` is read.
ShapedArray readShapedDataFile(const std::string& path, const std::string& column,
                               const std::string& usualMember = {});

/// Converts the values to `type`, rounding to a float type if needed. Throws if the type cannot hold a value.
std::shared_ptr<const HostArray> converted(std::shared_ptr<const HostArray> values, ElementType type);

} // namespace kernelscope
