#include "inspect/counters/shared_block.hpp"

#include "base/system.hpp"
#include "opencl/parallel_for.hpp"

namespace kernelscope {
namespace {

std::vector<std::uint64_t> addressesOf(const OpenclTrial& trial) {
    std::vector<std::uint64_t> addresses;
    for (std::size_t index = 0; index < trial.plan().buffers.size(); ++index) {
        const UntypedBuffer& buffer = trial.guardedBuffer(index);
        const Buffer<std::uint64_t> address(buffer.device(), 1);
        runParallelFor(buffer.device(), 1, "b[0] = (ulong)a", {buffer, address});
        addresses.push_back(address.read().front());
    }
    return addresses;
}

} // namespace

void SharedBlock::transfer(const auto& enqueue) const {
    for (std::size_t index = 0; index < layout_.starts.size(); ++index) {
        if (!bytesOf(index).empty()) {
            enqueue(trial_.guardedBuffer(index), 0, bytesOf(index)).wait();
        }
    }
}

SharedBlock::SharedBlock(const OpenclTrial& trial)
    : trial_(trial), layout_(trial.plan(), addressesOf(trial)) {
    const auto size = static_cast<qint64>(layout_.bytes);
    const bool isOpen = file_.open(makeMemoryFile(), QIODevice::ReadWrite, QFile::AutoCloseHandle);
    uchar* start = isOpen && file_.resize(size) ? file_.map(0, size) : nullptr;
    if (start == nullptr) {
        throw Unsupported("the host has no room for a copy of the buffers, which take {}",
                          formatBytes(layout_.bytes));
    }
    bytes_ = {reinterpret_cast<std::byte*>(start), layout_.bytes};
    transfer(enqueueRead);
}

QString SharedBlock::path() const {
    return QString::fromStdString(pathForOtherProcesses(file_.handle()));
}

std::span<std::byte> SharedBlock::bytesOf(std::size_t buffer) const {
    const UntypedBuffer& whole = trial_.guardedBuffer(buffer);
    return bytes_.subspan(layout_.starts[buffer], whole.size() * byteSize(whole.type()));
}

bool SharedBlock::hasSameOutputs() const {
    for (std::size_t index = 0; index < layout_.starts.size() && trial_.plan().buffers[index].isOutput();
         ++index) {
        std::vector<std::byte> theirs(bytesOf(index).size());
        enqueueRead(trial_.guardedBuffer(index), 0, theirs).wait();
        if (!std::ranges::equal(theirs, bytesOf(index))) {
            return false;
        }
    }
    return true;
}

void SharedBlock::copyBack() const {
    transfer(enqueueWrite);
}

} // namespace kernelscope
