#include "value_flow.hpp"

namespace kernelscope {

void ValueFlow::executed(const oclgrind::WorkItem& item, const llvm::Instruction& instruction) {
    // A value's origins are the elements that it was computed from. A phi node (which picks a value by the
    // block that ran before) and a select take the origins of the operand that they pick. Arithmetic and
    // casts take those of all their operands.
    Elements merged;
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        merged = sources_[phi->getIncomingValueForBlock(item.getPreviousBlock())];
    } else if (const auto* choice = llvm::dyn_cast<llvm::SelectInst>(&instruction)) {
        const bool isTrue = item.getOperand(choice->getCondition()).getUInt() != 0;
        merged = sources_[isTrue ? choice->getTrueValue() : choice->getFalseValue()];
    } else if (llvm::isa<llvm::BinaryOperator, llvm::CastInst>(instruction)) {
        for (const llvm::Value* operand : instruction.operand_values()) {
            const Elements& ofOperand = sources_[operand];
            merged.insert(ofOperand.begin(), ofOperand.end());
        }
    } else {
        return; // Other instructions pass no origins on. Those of a load are set by loaded().
    }
    sources_[&instruction] = merged;
}

ValueFlow::Elements ValueFlow::stored(const llvm::StoreInst& store, std::uint64_t element) {
    const llvm::Value* value = store.getValueOperand();
    Elements sources = sources_[value];
    // The compiler may keep a stored sum in a register instead of loading it again, so from now on the
    // register counts as a copy of the element. A value that was only loaded from another element keeps that
    // origin.
    const bool isOnlyMoved = llvm::isa<llvm::LoadInst>(value) && !sources.empty();
    if (!llvm::isa<llvm::Constant>(value) && !isOnlyMoved) {
        sources_[value] = {element};
    }
    return sources;
}

} // namespace kernelscope
