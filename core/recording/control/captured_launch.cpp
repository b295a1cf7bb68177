#include "recording/control/captured_launch.hpp"

#include "base/errors.hpp"
#include "recording/distinct_kernels.hpp"

#include <QFile>

namespace kernelscope {
namespace {

/// The record's numbers are the count of axes, and then the grid, group and offset of each. A group of 0
/// means that the program left it to the driver.
void readShape(const ksr::Record& record, CapturedLaunch& launch) {
    const std::uint64_t axes = std::min<std::uint64_t>(record.numbers[0], 3);
    const bool hasGroup = record.numbers[2] > 0;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const std::size_t first = 1 + (3 * axis);
        launch.grid.push_back(record.numbers.at(first));
        if (hasGroup) {
            launch.group.push_back(record.numbers.at(first + 1));
        }
        launch.offset.push_back(record.numbers.at(first + 2));
    }
}

/// Throws Unsupported if a job file could not repeat the launch.
void requireReplayable(const CapturedLaunch& launch) {
    if (launch.units.empty()) {
        throw Unsupported(
            "its description could not be written to the temporary folder; set TMPDIR to one with more room");
    }
    for (std::size_t axis = 0; axis < launch.group.size(); ++axis) {
        if (launch.group[axis] == 0 || launch.grid[axis] % launch.group[axis] != 0) {
            throw Unsupported("its last group is smaller than the others, and a job has only whole groups");
        }
    }
}

} // namespace

CapturedLaunch readCapturedLaunch(const std::string& folder, std::size_t order, const std::string& kernel) {
    QFile file(QString::fromStdString(folder + ksr::captureName(order)));
    if (!file.open(QIODevice::ReadOnly)) {
        throw Unsupported("the program ended before the launch had finished");
    }
    const std::string contents = file.readAll().toStdString();
    CapturedLaunch launch{kernel};
    // The file is a series of records, each with a kind, numbers and a text. ksr::Kind lists their meanings.
    std::string_view rest = contents;
    while (const auto record = ksr::Record::take(rest)) {
        const auto& [kind, numbers, text] = *record;
        if (kind == ksr::Kind::OnDevice) {
            launch.device = text;
        } else if (kind == ksr::Kind::Folder) {
            launch.folder = text;
        } else if (kind == ksr::Kind::Program) {
            launch.program =
                programMark(static_cast<std::uint32_t>(numbers[0]), static_cast<std::uint32_t>(numbers[1]));
        } else if (kind == ksr::Kind::Source) {
            launch.units.push_back({std::string(text)});
        } else if (kind == ksr::Kind::Options && !launch.units.empty()) {
            launch.units.back().options = text;
        } else if (kind == ksr::Kind::Shape) {
            readShape(*record, launch);
        } else if (kind == ksr::Kind::Header && !launch.units.empty()) {
            // The text is the header's name followed by its contents, and the number is the length of the
            // name.
            launch.units.back().headers.emplace(text.substr(0, numbers[0]), text.substr(numbers[0]));
        } else if (kind == ksr::Kind::Memory) {
            const std::size_t index = launch.memory.size();
            launch.memory.push_back({.objectType = numbers[0],
                                     .channelOrder = numbers[1],
                                     .channelType = numbers[2],
                                     .pixels = Extent{numbers[3], numbers[4], numbers[5]},
                                     .beforePath = folder + ksr::memoryName(order, index, /*isAfter=*/false),
                                     .afterPath = folder + ksr::memoryName(order, index, /*isAfter=*/true)});
        } else if (kind == ksr::Kind::Argument) {
            launch.arguments.push_back({static_cast<ksr::ArgumentKind>(numbers[0]),
                                        {numbers[1], numbers[2], numbers[3]},
                                        std::string(text)});
        } else if (kind == ksr::Kind::Refusal) {
            // The recorder could not capture the launch, and the text says why.
            throw Unsupported("{}", text);
        }
    }
    requireReplayable(launch);
    return launch;
}

} // namespace kernelscope
