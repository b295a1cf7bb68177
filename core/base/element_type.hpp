#pragma once

#include "base/text.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <type_traits>

namespace kernelscope {

/// F16 is only for users' kernels. The host stores its bits, and widens it to compute: see base/half.hpp.
enum class ElementType : std::uint8_t { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, F16 };

template <>
struct EnumNames<ElementType> {
    static constexpr auto what = "type";
    static constexpr std::array names{"i8",  "u8",  "i16", "u16", "i32", "u32",
                                      "i64", "u64", "f32", "f64", "f16"};
};

/// The ten types of the built-in cases: every ElementType except F16.
inline constexpr std::array builtInElementTypes{
    ElementType::I8,  ElementType::U8,  ElementType::I16, ElementType::U16, ElementType::I32,
    ElementType::U32, ElementType::I64, ElementType::U64, ElementType::F32, ElementType::F64};

/// The numbers of elements that a vector type may have, with 1 for a single number.
inline constexpr auto vectorWidths = std::to_array<std::uint64_t>({1, 2, 3, 4, 8, 16});

/// Throws InputError unless the text names one of the ten types of the built-in cases.
inline ElementType parseBuiltInType(std::string_view text) {
    const auto type = findEnum<ElementType>(text);
    const auto names = std::span(EnumNames<ElementType>::names).first(builtInElementTypes.size());
    if (!type) {
        throw InputError("{} is not a type; choose from {}", excerpt(text), fmt::join(names, ", "));
    }
    if (*type == ElementType::F16) {
        throw InputError("{} is not a type of the built-in cases; choose from {}", excerpt(text),
                         fmt::join(names, ", "));
    }
    return *type;
}

/// Calls `action` with a zero of the matching C++ type. For F16, that is the std::uint16_t of its bits.
///
///     visitType(type, []<typename T>(T) { return sizeof(T); });
template <typename Action>
constexpr decltype(auto) visitType(ElementType type, const Action& action) {
    switch (type) {
    // NOLINTBEGIN(bugprone-branch-clone): the branches differ in their types
    case ElementType::I8:
        return action(std::int8_t{});
    case ElementType::U8:
        return action(std::uint8_t{});
    case ElementType::I16:
        return action(std::int16_t{});
    case ElementType::U16:
    case ElementType::F16:
        return action(std::uint16_t{});
    case ElementType::I32:
        return action(std::int32_t{});
    case ElementType::U32:
        return action(std::uint32_t{});
    case ElementType::I64:
        return action(std::int64_t{});
    case ElementType::U64:
        return action(std::uint64_t{});
    case ElementType::F32:
        return action(float{});
    case ElementType::F64:
        break;
        // NOLINTEND(bugprone-branch-clone)
    }
    return action(double{});
}

/// The ElementType of a C++ type. A type that has none does not compile.
template <typename T>
consteval ElementType elementTypeOf() {
    for (const ElementType type : builtInElementTypes) {
        if (visitType(type, []<typename Candidate>(Candidate) { return std::is_same_v<T, Candidate>; })) {
            return type;
        }
    }
    throw std::logic_error("not one of the ten element types");
}

constexpr std::uint64_t byteSize(ElementType type) {
    return visitType(type, []<typename T>(T) { return sizeof(T); });
}

constexpr bool isFloat(ElementType type) {
    return type == ElementType::F32 || type == ElementType::F64 || type == ElementType::F16;
}

/// Returns the unsigned integer type of the same width. Float types are returned unchanged.
constexpr ElementType withoutSign(ElementType type) {
    if (isFloat(type)) {
        return type;
    }
    return visitType(type, []<typename T>(T) {
        if constexpr (std::is_integral_v<T>) {
            return elementTypeOf<std::make_unsigned_t<T>>();
        } else {
            return elementTypeOf<T>();
        }
    });
}

/// The type's name in OpenCL C. A width above 1 gives a vector type, such as "float4".
inline std::string openclName(ElementType type, std::uint64_t width = 1) {
    constexpr std::array names{"char", "uchar", "short", "ushort", "int", "uint",
                               "long", "ulong", "float", "double", "half"};
    std::string name = names.at(static_cast<std::size_t>(type));
    if (width > 1) {
        name += std::to_string(width);
    }
    return name;
}

} // namespace kernelscope
