#pragma once

#include "model/line_costs.hpp"
#include "oclgrind_api.hpp"

#include <llvm/IR/Instructions.h>

#include <set>

namespace kernelscope {

/// Follows which elements of local memory each of a work-item's values was computed from. This shows who adds
/// what in a reduction or a scan.
class ValueFlow {
public:
    /// Indices into a local array. They do not say which array, if the kernel has several.
    using Elements = std::set<std::uint64_t>;

    void loaded(const llvm::Instruction& load, std::uint64_t element) { sources_[&load] = {element}; }
    /// Passes the origins of the instruction's operands on to its result.
    void executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction);
    /// Notes a store into `element`, and returns the elements that the stored value was computed from.
    Elements stored(const llvm::StoreInst& store, std::uint64_t element);

private:
    std::map<const llvm::Value*, Elements> sources_;
};

} // namespace kernelscope
