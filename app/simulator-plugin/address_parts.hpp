#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace llvm {
class DataLayout;
class GEPOperator;
class Value;
} // namespace llvm

namespace kernelscope {

/// A pointer as a sum: a base, some indices that are known only at run time, and a constant.
///
/// LLVM has functions for this, but they crash on what Oclgrind 26.03 makes of a vector's store. It stores
/// the elements one by one, and adds each one's index to the address, even where the address has no vector
/// type.
class AddressParts {
public:
    AddressParts(const llvm::Value* pointer, const llvm::DataLayout& layout);

    /// The bytes from this address to the other, if they are a constant.
    [[nodiscard]] std::optional<std::int64_t> distanceTo(const AddressParts& other) const;
    /// Whether Oclgrind 26.03 has made this address for the first element of a vector.
    [[nodiscard]] bool startsSplitVector() const { return startsSplitVector_; }

private:
    void addIndicesOf(const llvm::GEPOperator& step, const llvm::DataLayout& layout);

    const llvm::Value* base_;
    std::map<const llvm::Value*, std::int64_t> bytesPerIndex_;
    std::int64_t constantBytes_ = 0;
    bool startsSplitVector_ = false;
};

} // namespace kernelscope
