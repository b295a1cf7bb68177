// Lets Oclgrind run optimised code, and stops the optimiser from mixing up the costs of lines.

#include "optimiser.hpp"

#include <llvm/ADT/APInt.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>

#include <bit>

namespace kernelscope {
namespace {

using llvm::APInt;
/// The arguments of an intrinsic, for one element. An APInt is LLVM's integer of any width.
using Operands = std::vector<APInt>;

/// An Oclgrind built-in that applies `Compute` to a scalar, or to each element of a vector.
template <APInt (*Compute)(const Operands&)>
void forEachElement(oclgrind::WorkItem* item, const llvm::CallInst* call, const std::string& /*name*/,
                    const std::string& /*overload*/, oclgrind::TypedValue& result, void* /*operation*/) {
    // An operand may be a scalar although the result is a vector, hence the remainder below.
    for (unsigned element = 0; element < result.num; ++element) {
        Operands operands;
        for (const llvm::Value* argument : call->args()) {
            const oclgrind::TypedValue value = item->getOperand(argument);
            operands.emplace_back(call->getType()->getScalarSizeInBits(), value.getUInt(element % value.num));
        }
        result.setUInt(Compute(operands).getZExtValue(), element);
    }
}

/// Applies a member function of APInt, such as a saturating addition, to the two operands.
template <APInt (APInt::*Operation)(const APInt&) const>
APInt binaryOperation(const Operands& x) {
    return (x[0].*Operation)(x[1]);
}

APInt absolute(const Operands& x) {
    return x[0].abs();
}

APInt countOnes(const Operands& x) {
    return {x[0].getBitWidth(), static_cast<std::uint64_t>(std::popcount(x[0].getZExtValue()))};
}

APInt reverseBits(const Operands& x) {
    return x[0].reverseBits();
}

/// A funnel shift joins x[0] and x[1] into one number of twice the width, and shifts that by x[2]. The shift
/// to the left returns the upper half, and the shift to the right the lower half.
APInt funnelLeft(const Operands& x) {
    const unsigned bits = x[0].getBitWidth();
    const auto distance = static_cast<unsigned>(x[2].urem(bits));
    return x[0].shl(distance) | x[1].lshr(bits - distance);
}

APInt funnelRight(const Operands& x) {
    const unsigned bits = x[0].getBitWidth();
    const auto distance = static_cast<unsigned>(x[2].urem(bits));
    return x[0].shl(bits - distance) | x[1].lshr(distance);
}

/// An Oclgrind built-in whose result is a struct: the value, and a flag that says whether it overflowed.
template <APInt (APInt::*Operation)(const APInt&, bool&) const>
void withOverflow(oclgrind::WorkItem* item, const llvm::CallInst* call, const std::string& /*name*/,
                  const std::string& /*overload*/, oclgrind::TypedValue& result, void* /*operation*/) {
    const oclgrind::TypedValue left = item->getOperand(call->getArgOperand(0));
    const APInt right(8 * left.size, item->getOperand(call->getArgOperand(1)).getUInt());
    bool overflows = false;
    const APInt value = (APInt(8 * left.size, left.getUInt()).*Operation)(right, overflows);
    // The struct starts with the value, which is as wide as an operand. The flag is the byte after it.
    oclgrind::TypedValue valueField{left.size, 1, result.data};
    valueField.setUInt(value.getZExtValue());
    result.data[left.size] = overflows ? 1 : 0;
}

/// An Oclgrind built-in that does nothing, for the intrinsics that are only hints to the optimiser.
void ignore(oclgrind::WorkItem* /*item*/, const llvm::CallInst* /*call*/, const std::string& /*name*/,
            const std::string& /*overload*/, oclgrind::TypedValue& /*result*/, void* /*operation*/) {}

} // namespace

void addMissingIntrinsics() {
    // Each entry is the start of an intrinsic's name, whose rest gives the types, and its implementation.
    const std::array missing{std::pair("llvm.abs.", &forEachElement<absolute>),
                             std::pair("llvm.ctpop.", &forEachElement<countOnes>),
                             std::pair("llvm.bitreverse.", &forEachElement<reverseBits>),
                             std::pair("llvm.fshl.", &forEachElement<funnelLeft>),
                             std::pair("llvm.fshr.", &forEachElement<funnelRight>),
                             std::pair("llvm.uadd.sat.", &forEachElement<binaryOperation<&APInt::uadd_sat>>),
                             std::pair("llvm.usub.sat.", &forEachElement<binaryOperation<&APInt::usub_sat>>),
                             std::pair("llvm.sadd.sat.", &forEachElement<binaryOperation<&APInt::sadd_sat>>),
                             std::pair("llvm.ssub.sat.", &forEachElement<binaryOperation<&APInt::ssub_sat>>),
                             std::pair("llvm.umul.with.overflow.", &withOverflow<&APInt::umul_ov>),
                             std::pair("llvm.smul.with.overflow.", &withOverflow<&APInt::smul_ov>),
                             std::pair("llvm.sadd.with.overflow.", &withOverflow<&APInt::sadd_ov>),
                             std::pair("llvm.assume", &ignore),
                             std::pair("llvm.experimental.noalias.scope.decl", &ignore)};
    for (const auto& [prefix, function] : missing) {
        oclgrind::workItemPrefixBuiltins.emplace_back(prefix, oclgrind::BuiltinFunction(function, nullptr));
    }
}

void cutToItsWidth(const llvm::Instruction& instruction, oclgrind::TypedValue result) {
    if (const auto* type = llvm::dyn_cast<llvm::IntegerType>(instruction.getType());
        type != nullptr && type->getBitWidth() % 8 != 0 && result.size <= 2) {
        result.setUInt(result.getUInt() & type->getBitMask());
    }
}

void mendSplitStores(const llvm::Function& kernel) {
    for (llvm::Function& function : *const_cast<llvm::Module*>(kernel.getParent())) {
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            // The faulty address has two indices although it points to a scalar, which has no elements to
            // index.
            auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
            if (address == nullptr || address->getNumIndices() != 2) {
                continue;
            }
            llvm::Type* type = address->getSourceElementType();
            if (type->isIntegerTy() || type->isFloatingPointTy()) {
                address->setSourceElementType(llvm::FixedVectorType::get(type, 1));
            }
        }
    }
}

void restrainOptimiser() {
    // These are options of LLVM's own command line, set here as if they had been given on it. "replexitval"
    // is the one that replaces a loop with a formula for its final values.
    for (const auto& [name, value] : {std::pair("disable-vector-combine", "true"),
                                      {"sink-common-insts", "false"},
                                      {"hoist-common-insts", "false"},
                                      {"replexitval", "never"}}) {
        if (llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup(name)) {
            option->addOccurrence(0, name, value);
        }
    }
}

} // namespace kernelscope
