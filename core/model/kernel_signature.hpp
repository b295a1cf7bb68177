#pragma once

#include "base/element_type.hpp"
#include "base/record_layout.hpp"
#include "model/dispatch.hpp"

#include <optional>
#include <vector>

namespace kernelscope {

enum class AddressSpace : std::uint8_t { Private, Global, Constant, Local };

template <>
struct EnumNames<AddressSpace> {
    static constexpr std::array names{"private", "global", "constant", "local"};
};

/// A type as the compiler sees it, with all typedefs and macros resolved.
struct TypeFacts {
    std::optional<ElementType> element; ///< Empty unless it is a number or a vector.
    std::uint64_t width = 1;            ///< Above 1 for a vector.
    std::uint64_t bytes = 0;            ///< 0 if it has no size, as for void.
    /// The fields of a struct that a parameter points to, sorted by offset. Empty unless all are known.
    std::vector<RecordField> fields;

    /// Empty unless `name` is one of OpenCL C's own numbers or vectors, such as "uint" or "float4".
    static std::optional<TypeFacts> ofBuiltIn(std::string_view name);
    static TypeFacts of(ElementType element, std::uint64_t width);
};

/// A kernel's declaration, as its driver reports it.
struct KernelSignature {
    struct Parameter {
        std::string name;
        std::string typeName; ///< As it is spelt: "float*", "uint", "real4*".
        AddressSpace space = AddressSpace::Private;
        bool isConst = false; ///< It points to const or constant memory, or is a read_only image.
        bool isImage = false;
        bool isSampler = false;
        TypeFacts type; ///< The type of the value, or for a pointer the type that it points to.

        [[nodiscard]] bool isPointer() const { return space != AddressSpace::Private && !isImage; }
        [[nodiscard]] bool isValue() const { return !isPointer() && !isImage && !isSampler; }
        /// The number of an image's dimensions. It is 0 for an array of images and the other special kinds.
        [[nodiscard]] std::size_t imageDimensions() const;
        /// "global float* x".
        [[nodiscard]] std::string declaration() const;
    };

    std::string name;
    std::vector<Parameter> parameters;
    bool describesParameters = true;     ///< If false, only the number of parameters is known.
    std::optional<Extent> requiredGroup; ///< From reqd_work_group_size.
    std::uint64_t maxGroupSize = 1;      ///< The driver's limit for this kernel, not the device's.
};

} // namespace kernelscope
