#pragma once

#include "base/host_array.hpp"

#include <memory>

namespace kernelscope {

enum class DataKind : std::uint8_t { Uniform, Normal, Sorted, Skewed, Constant };

template <>
struct EnumNames<DataKind> {
    static constexpr auto what = "kind of data";
    static constexpr std::array names{"uniform", "normal", "sorted", "skewed", "constant"};
};

/// Where a job's elements come from: the user's values if there are any, else the generator.
struct DataSource {
    DataKind kind = DataKind::Uniform;
    std::uint64_t seed = 1;
    std::string fileName;
    /// The file's values, already converted to the job's type. A job uses the first `size` elements.
    std::shared_ptr<const HostArray> values;
    std::string digest; ///< A hash of the file's values.

    bool operator==(const DataSource&) const = default;
};

} // namespace kernelscope
