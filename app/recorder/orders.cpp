#include "orders.hpp"

namespace kernelscope::recorder {
namespace {

/// Reads the file of orders that KernelScope wrote before it started the program. The file is a series of
/// Records, each with a kind, numbers and a text. A Match record starts each order, and the records after it
/// fill in that order's other members.
std::vector<Order> readOrders() {
    const std::string contents = contentsOf(RecordingFile::instance().folder + ksr::ordersName);
    std::vector<Order> all;
    std::string_view rest = contents;
    while (const auto record = Record::take(rest)) {
        const auto& [kind, numbers, text] = *record;
        if (kind == Kind::Match) {
            all.push_back({.index = all.size(),
                           .kernel = std::string(text),
                           .grid = {numbers[0], numbers[1], numbers[2]},
                           .sourceHash = numbers[3],
                           .optionsHash = numbers[4]});
        } else if (kind == Kind::OnDevice) {
            all.back().device = text;
        } else if (kind == Kind::Capture) {
            all.back().capturedLaunch = numbers[0];
        } else if (kind == Kind::UseGroup) {
            all.back().group = {numbers[0], numbers[1], numbers[2]};
        } else if (kind == Kind::UseSource) {
            all.back().source = text;
        } else if (kind == Kind::Options) {
            all.back().includeOptions = text;
        }
    }
    return all;
}

} // namespace

bool Order::matches(const Launch& launch, const Kernel& launched, const Queue& queue) const {
    if (kernel != launched.name) {
        return false;
    }
    const Program& program = *launched.program;
    const bool matchesGrid = grid[0] == 0 || grid == launch.gridSizes();
    const bool matchesDevice = device.empty() || device == queue.deviceName;
    // A program from a binary cache has no source, so only its options can be compared.
    const bool matchesSource = sourceHash == 0 || !program.hasSource || sourceHash == program.sourceHash();
    const bool matchesOptions = optionsHash == 0 || optionsHash == program.optionsHash();
    return matchesGrid && matchesDevice && matchesSource && matchesOptions;
}

std::uint32_t Order::countLaunch() const {
    // The counters are in the recording's header, which every recorded process has mapped.
    return ++std::atomic_ref(RecordingFile::instance().header->matches.at(index));
}

const std::vector<Order>& orders() {
    // Never destroyed, since a program may call OpenCL from its own static destructors.
    static const auto* const all = new std::vector(readOrders());
    return *all;
}

} // namespace kernelscope::recorder
