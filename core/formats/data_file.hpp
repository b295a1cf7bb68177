#pragma once

#include "base/host_array.hpp"

#include <QIODevice>

#include <memory>
#include <string>

namespace kernelscope {

inline constexpr std::uint64_t maxTextDataBytes = 4 * GiB;

// All throw InputError.

/// Reads input data from a .npy file or from text. If the text has several columns, `column` selects one.
/// Text is read as the first of i32, i64 and u64 that fits if all values are written as integers, and
/// otherwise as f64.
HostArray readDataFile(const std::string& path, const std::string& column);
HostArray readData(QIODevice& file, const std::string& column);

/// Converts the values to `type`, rounding to a float type if needed. Throws if the type cannot hold a value.
std::shared_ptr<const HostArray> converted(std::shared_ptr<const HostArray> values, ElementType type);

} // namespace kernelscope
