#pragma once

#include "base/half.hpp"
#include "plan/garbage.hpp"
#include "plan/launch_plan.hpp"

#include <cstring>

namespace kernelscope {

/// One column of a buffer in host memory, read as doubles whatever its type is. A row is an element of a
/// plain buffer, or one struct of a buffer of structs.
class ColumnView {
public:
    /// Both must outlive the view.
    ColumnView(ArrayView buffer, const BufferColumn& column) : buffer_(buffer), column_(column) {}

    [[nodiscard]] std::uint64_t size() const { return buffer_.bytes.size() / column_.stride; }

    [[nodiscard]] std::span<const std::byte> bytesAt(std::uint64_t row) const {
        return buffer_.bytes.subspan(byteOffsetOf(row), width_);
    }
    /// The index, counted in the buffer's own element type, at which this row's number starts.
    [[nodiscard]] std::uint64_t elementOf(std::uint64_t row) const {
        if (column_.field.empty()) {
            return row;
        }
        return byteOffsetOf(row) / byteSize(buffer_.type);
    }
    [[nodiscard]] std::uint64_t byteOffsetOf(std::uint64_t row) const {
        return (row * column_.stride) + column_.offset;
    }

    /// The row's number. An f16 is stored as 16 bits, and is converted here.
    double operator[](std::uint64_t row) const {
        return visitType(column_.type, [&]<typename T>(T value) {
            std::memcpy(&value, &buffer_.bytes[byteOffsetOf(row)], sizeof value);
            if constexpr (std::is_same_v<T, std::uint16_t>) {
                if (column_.type == ElementType::F16) {
                    return static_cast<double>(floatOfHalfBits(value));
                }
            }
            return static_cast<double>(value);
        });
    }

    [[nodiscard]] bool holdsGarbageAt(std::uint64_t row, Garbage garbage) const {
        const std::byte garbageValue = garbageByte(garbage, buffer_.type);
        return std::ranges::all_of(bytesAt(row), [=](std::byte each) { return each == garbageValue; });
    }

    /// Copies the column's numbers into a contiguous array.
    [[nodiscard]] HostArray gathered() const {
        HostArray numbers(column_.type, size());
        for (std::uint64_t row = 0; row < size(); ++row) {
            std::ranges::copy(bytesAt(row), numbers.bytes().subspan(row * width_).begin());
        }
        return numbers;
    }

private:
    ArrayView buffer_;
    const BufferColumn& column_;
    std::uint64_t width_ = byteSize(column_.type);
};

} // namespace kernelscope
