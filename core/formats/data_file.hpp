#pragma once

#include "base/host_array.hpp"

#include <QIODevice>

#include <memory>
#include <string>

namespace kernelscope {

inline constexpr std::uint64_t maxTextDataBytes = 4 * GiB;

// All throw InputError.

/// A user's numbers: a .npy file, or text with one column of them or one named by `column`. Text gives i32
/// if every value is written as an integer and fits, else i64 or u64, else f64.
HostArray readDataFile(const std::string& path, const std::string& column);
HostArray readData(QIODevice& file, const std::string& column);

/// The same values in another type. Floats are rounded; a value that the type cannot hold is refused.
std::shared_ptr<const HostArray> converted(std::shared_ptr<const HostArray> values, ElementType type);

} // namespace kernelscope
