#pragma once

#include "base/element_type.hpp"

#include <vector>

namespace kernelscope {

/// One number in a struct. Each element of an array or a vector is a field of its own, such as "near[2]".
struct RecordField {
    std::string name;
    ElementType type = ElementType::U8;
    std::uint64_t offset = 0; ///< In bytes, from the start of the struct.

    bool operator==(const RecordField&) const = default;
};

/// Where the numbers of a struct lie. Bytes that belong to no field are padding.
struct RecordLayout {
    /// A struct with more numbers than this gets no layout, and is compared byte by byte.
    static constexpr std::size_t mostFields = 4096;

    std::uint64_t bytes = 0;
    std::vector<RecordField> fields; ///< Empty if they are not known.

    bool operator==(const RecordLayout&) const = default;
};

} // namespace kernelscope
