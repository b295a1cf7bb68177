#include "backends/trial_memory.hpp"

#include "measure/backend.hpp"
#include "measure/stopwatch.hpp"
#include "plan/garbage.hpp"
#include "plan/parallel_bytes.hpp"

namespace kernelscope {

TrialMemory::Entry TrialMemory::allocateEntry(const PlannedBuffer& planned) const {
    Entry entry;
    // A guarded buffer is one allocation, and the kernels get the region between its two guards. Only the
    // roles Input and Table (constants from the host) go without guards. An input that a user's kernel might
    // write has the role Watched, and gets them.
    if (planned.isGuarded() && hasGuards_) {
        entry.guarded = device_.allocate(ElementType::U8, guardedBytes(planned));
        entry.contents = device_.region(entry.guarded, guardBytes, planned.type, planned.size);
    } else {
        entry.contents = device_.allocate(planned.type, planned.size);
    }
    if (planned.image) {
        entry.image =
            device_.makeImage(entry.whole(), entry.byteOffset(), planned.type, *planned.image, planned.shape);
    }
    return entry;
}

void TrialMemory::allocate() {
    resources_.residents.freeExpiredCopies();
    for (std::size_t index = 0; index < plan_.buffers.size(); ++index) {
        const PlannedBuffer& planned = plan_.buffers[index];
        buffers_.push_back(allocateEntry(planned));
        if (planned.role == PlannedBuffer::Role::Table) {
            const HostArray table = planned.makeTable();
            device_.wait(device_.write(*buffer(index), 0, table.view().bytes));
        }
        if (planned.role == PlannedBuffer::Role::State) {
            enqueueClear(index);
        }
    }
    // Link each buffer that is restored before every run to its original, which holds the values to restore.
    // That may come later in the plan, so this needs a second loop.
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
        if (const auto& original = plan_.buffers[index].original) {
            buffers_[index].original = buffer(original->index);
        }
    }
}

double TrialMemory::upload(std::span<const ArrayView> inputs) {
    double microseconds = 0;
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
        if (!plan_.buffers[index].isUploaded()) {
            continue;
        }
        const DeviceMemory& target = *buffer(index);
        const ArrayView input = inputs.front();
        inputs = inputs.subspan(1);
        // `residents` are copies that a search keeps on the device. fill() returns false if it has none.
        if (resources_.residents.fill(target, input)) {
            continue;
        }
        // A driver may allocate on first use. Touch the buffer first, so that this is not timed as upload.
        // A simulator, which runs without guards, times nothing and takes seconds to fill a large buffer.
        if (hasGuards_) {
            device_.wait(device_.fill(target, std::byte{0}, 0, target.allocatedBytes()));
        }
        const Stopwatch stopwatch;
        if (!input.bytes.empty()) {
            device_.wait(device_.write(target, 0, input.bytes));
        }
        microseconds += stopwatch.microseconds();
    }
    return microseconds;
}

// A region cannot be cut from another region, so a part is cut from the allocation that includes the guards.
const DeviceMemory& TrialMemory::partOf(const BufferUse& use) {
    const Entry& entry = buffers_.at(use.buffer);
    if (use.offset == 0) {
        return *entry.contents;
    }
    DeviceBuffer& part = parts_[use];
    if (!part) {
        const ElementType type = entry.contents->type();
        const std::uint64_t start = entry.byteOffset() + (use.offset * byteSize(type));
        part = device_.region(entry.whole(), start, type, entry.contents->size() - use.offset);
    }
    return *part;
}

DeviceEvent TrialMemory::enqueueClear(std::size_t index) const {
    const DeviceMemory& target = *buffer(index);
    if (hasGuards_ || target.size() == 0) {
        return device_.fill(target, std::byte{0}, 0, target.allocatedBytes());
    }
    // Oclgrind treats a buffer as initialised only if a single write covers it, and a fill counts as many.
    const std::vector<std::byte> zeros(target.bytes());
    DeviceEvent written = device_.write(target, 0, zeros);
    device_.wait(written);
    return written;
}

void TrialMemory::writeValues(const DeviceMemory& target, ArrayView values) const {
    if (resources_.residents.fill(target, values)) {
        return;
    }
    if (device_.info().usesHostCores() && !values.bytes.empty()) {
        device_.wait(device_.write(target, 0, values.bytes));
        return;
    }
    // A GPU reads pinned memory several times as fast as ordinary memory, so the values pass through the
    // pinned `staging` buffer in pieces. We fill one half of it while the GPU reads the other.
    const std::span<std::byte> staging = resources_.staging->bytes();
    const std::uint64_t halfSize = staging.size() / 2;
    DeviceEvent previousWrite;
    for (std::uint64_t first = 0; first < values.bytes.size(); first += halfSize) {
        const auto piece = values.bytes.subspan(first, std::min(halfSize, values.bytes.size() - first));
        const auto half = staging.subspan(first % staging.size(), piece.size());
        copyOnAllCores(piece, half);
        if (first > 0) {
            device_.wait(previousWrite);
        }
        previousWrite = device_.write(target, first, half);
        device_.flush();
    }
    device_.finish();
}

void TrialMemory::restoreBeforeEachRun(std::size_t index, ArrayView values) {
    const DeviceBuffer original = device_.allocate(values.type, values.size());
    writeValues(*original, values);
    buffers_.at(index).original = original;
}

void TrialMemory::setInput(std::size_t index, ArrayView values) const {
    const Entry& entry = buffers_.at(index);
    // A buffer with an original is restored from it before each run, so the new values must go there.
    if (entry.original) {
        writeValues(*entry.original, values);
    } else {
        writeValues(*entry.contents, values);
    }
    if (entry.image) {
        entry.image->enqueueCopyFromBuffer();
    }
}

void TrialMemory::setOutput(std::size_t index, ArrayView values) const {
    writeValues(*buffer(index), values);
}

void TrialMemory::fillWithGarbage(Garbage garbage) {
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
        const Entry& entry = buffers_[index];
        if (entry.guarded) {
            fillGuardsWithGarbage(index, garbage);
        }
        if (entry.image && plan_.buffers[index].isUploaded()) {
            entry.image->enqueueCopyFromBuffer();
        }
    }
    fillContentsWithGarbage(garbage);
    hasUnreadImages_ = false;
    device_.finish();
}

void TrialMemory::fillGuardsWithGarbage(std::size_t index, Garbage garbage) const {
    const PlannedBuffer& planned = plan_.buffers[index];
    const DeviceMemory& guarded = *wholeBuffer(index);
    // The allocation rounds the contents up to 16 bytes. The trailing guard starts right after the last
    // element, so it also covers that padding.
    const std::uint64_t trailingStart = guardBytes + planned.bytes();
    const std::uint64_t trailingBytes = guarded.bytes() - trailingStart;
    // The guards of a buffer that a user's kernel gets mix all kinds of garbage in a pattern. Other guards
    // repeat one byte.
    if (plan_.hasGuardPattern(index)) {
        const std::vector<std::byte> pattern = guardPatternOf(index, planned.type, garbage);
        // Wait for each write before queuing the next. If queuing the second threw, the first would otherwise
        // still be reading `pattern` after it is freed.
        device_.waitForSuccess(std::array{device_.write(guarded, 0, std::span(pattern).first(guardBytes))});
        device_.waitForSuccess(
            std::array{device_.write(guarded, trailingStart, std::span(pattern).first(trailingBytes))});
    } else {
        device_.fill(guarded, garbageByte(garbage, planned.type), 0, guardBytes);
        device_.fill(guarded, garbageByte(garbage, planned.type), trailingStart, trailingBytes);
    }
}

// A State buffer, which each run must leave ready for the next, is left alone. A later validation then tests
// what the timed runs have left in it.
void TrialMemory::fillContentsWithGarbage(Garbage garbage) const {
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
        const Entry& entry = buffers_[index];
        const PlannedBuffer& planned = plan_.buffers[index];
        const bool startsAsGarbage =
            planned.role == PlannedBuffer::Role::Output || planned.role == PlannedBuffer::Role::Scratch;
        if (!entry.guarded || !startsAsGarbage || entry.original) {
            continue;
        }
        device_.fill(*entry.guarded, garbageByte(garbage, planned.type), guardBytes, planned.bytes());
        if (entry.image) {
            entry.image->enqueueCopyFromBuffer();
        }
    }
    restoreOriginals();
}

void TrialMemory::restoreOriginals() const {
    for (const Entry& entry : buffers_) {
        if (!entry.original) {
            continue;
        }
        if (entry.contents->size() > 0) {
            device_.copy(*entry.original, 0, *entry.contents, entry.original->allocatedBytes());
        }
        if (entry.image) {
            entry.image->enqueueCopyFromBuffer();
        }
    }
}

void TrialMemory::copyImagesToBuffers() {
    if (!hasUnreadImages_) {
        return;
    }
    hasUnreadImages_ = false;
    for (const Entry& entry : buffers_) {
        if (entry.image) {
            entry.image->enqueueCopyToBuffer();
        }
    }
}

std::span<const std::byte> TrialMemory::read(std::size_t index, std::uint64_t first, std::uint64_t count) {
    copyImagesToBuffers();
    const std::span<std::byte> bytes = resources_.staging->bytes().first(count);
    // `first` and `count` are in bytes, and `first` counts from the start of the leading guard.
    const DeviceBuffer& guarded = buffers_.at(index).guarded;
    if (guarded && count > 0) {
        device_.wait(device_.read(*guarded, first, bytes));
    }
    return bytes;
}

} // namespace kernelscope
