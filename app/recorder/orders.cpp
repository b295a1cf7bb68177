#include "orders.hpp"

namespace kernelscope::recorder {
namespace {

Order::NewArgument newArgumentIn(const Record& record) {
    const auto& [kind, numbers, text] = record;
    if (numbers[0] > 0) {
        return {.programsIndex = numbers[0] - 1};
    }
    return {.value = Argument{ksr::ArgumentKind::Value, numbers[1], std::string(text)}};
}

void addColumn(const Record& record, Order& order) {
    const auto& numbers = record.numbers;
    const Column column{.kind = static_cast<ksr::NumberKind>(numbers[1]),
                        .size = numbers[2],
                        .offset = numbers[3],
                        .stride = numbers[4],
                        .relativeTolerance = std::bit_cast<double>(numbers[5]),
                        .absoluteTolerance = std::bit_cast<double>(numbers[6])};
    if (numbers[0] == 0) {
        order.usualColumns.push_back(column);
    } else {
        order.columnsByArgument[numbers[0] - 1].push_back(column);
    }
}

/// Fills in the part of the order that the record gives. ksr::Kind lists each record's numbers and text.
void addToOrder(const Record& record, Order& order) {
    const auto& [kind, numbers, text] = record;
    if (kind == Kind::Match) {
        order.kernel = text;
        order.grid = {numbers[0], numbers[1], numbers[2]};
        order.sourceHash = numbers[3];
        order.optionsHash = numbers[4];
    } else if (kind == Kind::OnDevice) {
        order.device = text;
    } else if (kind == Kind::OnHeader) {
        order.headerHashes.emplace(text, numbers[0]);
    } else if (kind == Kind::OnArgument) {
        order.argumentValues.emplace(numbers[0], text);
    } else if (kind == Kind::Capture) {
        order.capturedLaunch = numbers[0];
    } else if (kind == Kind::UseGrid) {
        order.newDimensions = static_cast<cl_uint>(numbers[0]);
        order.newGrid = {numbers[1], numbers[2], numbers[3]};
    } else if (kind == Kind::UseGroup) {
        order.newGroup = {numbers[0], numbers[1], numbers[2]};
    } else if (kind == Kind::UseSource) {
        order.newUnits.push_back({std::string(text)});
    } else if (kind == Kind::Options) {
        order.newUnits.back().options = text;
    } else if (kind == Kind::UseKernel) {
        order.newKernel = text;
    } else if (kind == Kind::AddProgramsOptions) {
        order.addsProgramsOptions = true;
    } else if (kind == Kind::UseArgument) {
        order.newArguments.push_back(newArgumentIn(record));
    } else if (kind == Kind::Compare) {
        addColumn(record, order);
    } else if (kind == Kind::Prints) {
        order.prints = true;
    } else if (kind == Kind::Unchecked) {
        order.isUnchecked = true;
    }
}

/// Reads the file of orders that KernelScope wrote before it started the program. The file is a series of
/// Records, and a Match record starts each order.
std::vector<Order> readOrders() {
    const std::string contents = contentsOf(RecordingFile::instance().folder + ksr::ordersName);
    std::vector<Order> all;
    std::string_view rest = contents;
    while (const auto record = Record::take(rest)) {
        if (record->kind == Kind::Match) {
            all.push_back({.index = all.size()});
        }
        addToOrder(*record, all.back());
    }
    return all;
}

/// Says how the OpenCL program differs from the one that the order was made from. Empty if it does not.
std::string differenceFromOrigin(const Order& order, const Program& program) {
    if (order.sourceHash != 0 && !program.hasSource) {
        return "the program loads it as a binary, which may come from any source; delete the program's cache "
               "of "
               "binaries, or turn that off";
    }
    if (order.sourceHash != 0 && order.sourceHash != program.sourceHash()) {
        return "the program builds it from another source than the one that the override was made from";
    }
    if (order.optionsHash != 0 && order.optionsHash != program.optionsHash()) {
        return "the program builds it with other options than those that the override was made from";
    }
    for (const auto& [path, hash] : order.headerHashes) {
        if (!program.headerHashes.contains(path) || program.headerHashes.at(path) != hash) {
            return "the header " + path + " has changed since the override was made";
        }
    }
    return "";
}

} // namespace

std::string Order::whyNotFor(const Launch& launch, const Kernel& launched, const Queue& queue) const {
    if (std::string difference = differenceFromOrigin(*this, *launched.program); !difference.empty()) {
        return difference;
    }
    if (!device.empty() && device != queue.deviceName) {
        return "the override is for another device";
    }
    if (grid[0] != 0 && grid != launch.gridSizes()) {
        return "the override is for another grid";
    }
    for (const auto& [argument, bytes] : argumentValues) {
        if (argument >= launched.arguments.size() || launched.arguments[argument].bytes != bytes) {
            return "the edit changes argument " + std::to_string(argument + 1) +
                   ", which has another value than in the capture";
        }
    }
    return "";
}

std::atomic_ref<std::uint32_t> Order::launchCount() const {
    // The counters are in the recording's header, which every recorded process has mapped.
    return std::atomic_ref(RecordingFile::instance().header->matches.at(index));
}

const std::vector<Order>& orders() {
    // Never destroyed, since a program may call OpenCL from its own static destructors.
    static const auto* const all = new std::vector(readOrders());
    return *all;
}

} // namespace kernelscope::recorder
