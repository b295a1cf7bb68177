#pragma once

#include "base/element_type.hpp"

#include <optional>
#include <vector>

namespace kernelscope {

enum class AddressSpace : std::uint8_t { Private, Global, Constant, Local };

template <>
struct EnumNames<AddressSpace> {
    static constexpr std::array names{"private", "global", "constant", "local"};
};

/// A kernel's declaration, as its driver reports it.
struct KernelSignature {
    struct Parameter {
        std::string name;
        std::string typeName; ///< "float*", "uint", "real4*".
        AddressSpace space = AddressSpace::Private;
        bool isConst = false;

        /// The element type of the value, or of what it points to. Empty for a struct or a typedef.
        [[nodiscard]] std::optional<ElementType> elementType() const;
        /// "global float* x".
        [[nodiscard]] std::string declaration() const;
    };

    std::string name;
    std::vector<Parameter> parameters;
};

} // namespace kernelscope
