#pragma once

#include "base/element_type.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

namespace kernelscope {

/// A non-owning view of an array in host memory. The element type is known only at run time.
struct ArrayView {
    ElementType type = ElementType::U8;
    std::span<const std::byte> bytes;

    template <typename T>
    static ArrayView of(std::span<const T> values) {
        return {elementTypeOf<T>(), std::as_bytes(values)};
    }

    /// The number of elements.
    [[nodiscard]] std::uint64_t size() const { return bytes.size() / byteSize(type); }

    [[nodiscard]] ArrayView slice(std::uint64_t first, std::uint64_t count) const {
        return {type, bytes.subspan(first * byteSize(type), count * byteSize(type))};
    }

    /// Reinterprets the bytes as elements of T, without testing that T matches `type`.
    template <typename T>
    [[nodiscard]] std::span<const T> as() const {
        return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
    }

    /// Calls `action` with a std::span of the real element type.
    template <typename Action>
    [[nodiscard]] decltype(auto) visit(const Action& action) const {
        return visitType(type, [&]<typename T>(T) { return action(as<T>()); });
    }
};

/// An owning array whose element type is known only at run time. It starts uninitialised, because zeroing
/// gigabytes that are about to be overwritten would double the cost of filling it.
class HostArray {
public:
    HostArray(ElementType type, std::uint64_t size)
        : type_(type), byteCount_(saturatingProduct(size, byteSize(type))),
          storage_(std::make_unique_for_overwrite<Storage>(byteCount_)) {}

    explicit HostArray(ArrayView source) : HostArray(source.type, source.size()) {
        std::ranges::copy(source.bytes, storage_.get());
    }

    [[nodiscard]] ElementType type() const { return type_; }
    [[nodiscard]] std::uint64_t size() const { return view().size(); }
    [[nodiscard]] ArrayView view() const { return {type_, {storage_.get(), byteCount_}}; }
    [[nodiscard]] std::span<std::byte> bytes() { return {storage_.get(), byteCount_}; }

    /// Reinterprets the bytes as elements of T, without testing that T matches type().
    template <typename T>
    [[nodiscard]] std::span<T> as() {
        return {reinterpret_cast<T*>(storage_.get()), byteCount_ / sizeof(T)};
    }

private:
    using Storage = std::byte[]; // NOLINT(modernize-avoid-c-arrays): std::vector would zero it

    ElementType type_;
    std::uint64_t byteCount_;
    std::unique_ptr<Storage> storage_;
};

} // namespace kernelscope
