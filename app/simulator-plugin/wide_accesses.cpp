#include "wide_accesses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

#include <map>

namespace kernelscope {
namespace {

constexpr std::uint64_t widestAccess = 16;

struct PlainAccess {
    const llvm::Instruction* instruction = nullptr;
    const llvm::Value* pointer = nullptr;
    std::uint64_t bytes = 0;
    std::uint64_t alignment = 0;
};

std::vector<PlainAccess> plainAccessesIn(const llvm::BasicBlock& block, const llvm::DataLayout& layout) {
    std::vector<PlainAccess> accesses;
    for (const llvm::Instruction& each : block) {
        if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&each); load != nullptr && load->isSimple()) {
            accesses.push_back({load, load->getPointerOperand(), layout.getTypeStoreSize(load->getType()),
                                load->getAlign().value()});
        } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&each);
                   store != nullptr && store->isSimple()) {
            accesses.push_back({store, store->getPointerOperand(),
                                layout.getTypeStoreSize(store->getValueOperand()->getType()),
                                store->getAlign().value()});
        }
    }
    return accesses;
}

} // namespace

std::unordered_map<const llvm::Instruction*, std::uint64_t> joinedAccessesIn(const llvm::BasicBlock& block) {
    const llvm::DataLayout& layout = block.getModule()->getDataLayout();
    const std::vector<PlainAccess> accesses = plainAccessesIn(block, layout);
    std::unordered_map<const llvm::Instruction*, std::uint64_t> joined;
    for (std::uint64_t room = widestAccess; room > 1; room /= 2) {
        for (const PlainAccess& first : accesses) {
            if (std::min(first.alignment, widestAccess) != room || first.bytes >= room ||
                joined.contains(first.instruction)) {
                continue;
            }
            std::map<std::int64_t, const PlainAccess*> parts{{0, &first}};
            for (const PlainAccess& other : accesses) {
                const bool isAlike = other.instruction->getOpcode() == first.instruction->getOpcode() &&
                                     !joined.contains(other.instruction);
                if (const auto offset =
                        isAlike ? llvm::isPointerOffset(first.pointer, other.pointer, layout) : llvm::None;
                    offset && *offset > 0 && static_cast<std::uint64_t>(*offset) + other.bytes <= room) {
                    parts.emplace(*offset, &other);
                }
            }
            for (const auto& [offset, part] : parts) {
                joined[part->instruction] = 0;
                joined[first.instruction] = static_cast<std::uint64_t>(offset) + part->bytes;
            }
        }
    }
    return joined;
}

} // namespace kernelscope
