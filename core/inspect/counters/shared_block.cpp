#include "inspect/counters/shared_block.hpp"

#include "base/system.hpp"

namespace kernelscope {
namespace {

/// Each buffer's address on the device. Here and below, a whole buffer is a buffer together with its guards,
/// and stepwise() is the part of a trial's interface that gives direct access to them.
std::vector<std::uint64_t> addressesOf(Trial& trial) {
    std::vector<std::uint64_t> addresses;
    for (std::size_t index = 0; index < trial.plan().buffers.size(); ++index) {
        addresses.push_back(trial.stepwise().addressOfWhole(index));
    }
    return addresses;
}

} // namespace

SharedBlock::SharedBlock(Trial& trial)
    : plan_(trial.plan()), trial_(trial.stepwise()), layout_(plan_, addressesOf(trial)) {
    const auto size = static_cast<qint64>(layout_.bytes);
    uchar* start = nullptr;
    if (file_.open(makeMemoryFile(), QIODevice::ReadWrite, QFile::AutoCloseHandle) && file_.resize(size)) {
        start = file_.map(0, size);
    }
    if (start == nullptr) {
        throw Unsupported("the host has no room for a copy of the buffers, which take {}",
                          formatBytes(layout_.bytes));
    }
    bytes_ = {reinterpret_cast<std::byte*>(start), layout_.bytes};
    for (std::size_t index = 0; index < plan_.buffers.size(); ++index) {
        trial_.readWhole(index, bytesOf(index));
    }
}

QString SharedBlock::path() const {
    return QString::fromStdString(pathForOtherProcesses(file_.handle()));
}

std::span<std::byte> SharedBlock::bytesOf(std::size_t buffer) const {
    return bytes_.subspan(layout_.starts[buffer], trial_.bytesOfWhole(buffer));
}

bool SharedBlock::hasSameOutputs() const {
    // A plan has its outputs first.
    for (std::size_t index = 0; index < plan_.buffers.size() && plan_.buffers[index].isOutput(); ++index) {
        std::vector<std::byte> onDevice(bytesOf(index).size());
        trial_.readWhole(index, onDevice);
        if (!std::ranges::equal(onDevice, bytesOf(index))) {
            return false;
        }
    }
    return true;
}

void SharedBlock::copyBack() const {
    for (std::size_t index = 0; index < plan_.buffers.size(); ++index) {
        trial_.writeWhole(index, bytesOf(index));
    }
}

} // namespace kernelscope
