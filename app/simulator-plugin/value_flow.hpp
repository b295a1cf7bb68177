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
    using Elements = std::set<std::uint64_t>;

    void loaded(const llvm::Instruction& load, std::uint64_t element) { sources_[&load] = {element}; }
    void executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction);
    /// Returns the elements that the stored value comes from.
    Elements stored(const llvm::StoreInst& store, std::uint64_t element);

private:
    std::map<const llvm::Value*, Elements> sources_;
};

} // namespace kernelscope
