// Carries out an Order, which is KernelScope's request to the recorder, to capture a launch. The launch is
// described by a list of Records. Each has a kind, some numbers and a text, whose meanings are listed at
// ksr::Kind. KernelScope reads the files when the program has ended, and makes a job of them.

#include "capture.hpp"

#include "arguments.hpp"
#include "launch_data.hpp"

#include <deque>
#include <filesystem>
#include <fstream>

namespace kernelscope::recorder {
namespace {

/// Writes a file into the folder that KernelScope reads. Returns whether that succeeded.
bool writeFile(const std::string& name, const std::string& bytes) {
    // Going beyond `ulimit -f` would kill the recorded program.
    if (!fitsFileLimit(bytes.size())) {
        return false;
    }
    std::ofstream file(RecordingFile::instance().folder + name, std::ios::binary);
    file << bytes << std::flush;
    return file.good();
}

/// Empty if the launch can be captured.
std::string whyNotCapturable(const Launch& launch, const Kernel& kernel, const Queue& queue) {
    if (!kernel.program->hasSource && kernel.program->isFromBinary) {
        return "its program came from a binary, so there is no source. If the program keeps a cache of "
               "binaries, "
               "delete that or turn it off, and capture again";
    }
    if (!kernel.program->hasSource) {
        return "its program came from SPIR-V or is built into the device, so there is no source";
    }
    // In an out-of-order queue, a capture's barriers would make the launch wait for unrelated commands. Those
    // may wait for a user event that the program completes only later, which could deadlock.
    if (queue.isOutOfOrder && hasOpenUserEvents()) {
        return "its queue is out of order, and a user event is still open; try another launch";
    }
    if (const std::string reason = whyNotCopyable(launch, kernel, queue); !reason.empty()) {
        return reason + ", and a job cannot hold that";
    }
    return "";
}

} // namespace

/// What has been captured so far. It may outlive the Capture, until the device has finished.
struct Capture::Contents {
    /// The index of the order that asked for the capture.
    std::size_t order = 0;
    bool wasLaunched = false; ///< If the driver has refused the call, nothing is saved.
    std::string records;      ///< The encoded description of the launch.
    // The bytes of each memory object. The device writes into these strings, and a deque never moves them.
    std::deque<std::string> memoryBefore;
    std::deque<std::string> memoryAfter;

    void add(const Record& record) { records += record.encoded(); }

    /// If `status` is an error, adds a Refusal record, which tells KernelScope that the capture is of no use.
    void refuseOnError(cl_int status, const std::string& what) {
        if (status != CL_SUCCESS) {
            add({Kind::Refusal, {}, what + " failed with OpenCL error " + std::to_string(status)});
        }
    }

    std::deque<std::string>& memory(bool isAfter) { return isAfter ? memoryAfter : memoryBefore; }

    /// Writes all files of the capture. `status` is the outcome of waiting for the device.
    void save(cl_int status) {
        if (!wasLaunched) {
            return;
        }
        refuseOnError(status, "the launch");
        for (const bool isAfter : {false, true}) {
            const std::deque<std::string>& objects = memory(isAfter);
            for (std::size_t index = 0; index < objects.size(); ++index) {
                if (!writeFile(ksr::memoryName(order, index, isAfter), objects[index])) {
                    // The room is needed for the description, which says what went wrong.
                    std::remove(
                        (RecordingFile::instance().folder + ksr::memoryName(order, index, isAfter)).c_str());
                    records = Record{Kind::Refusal,
                                     {},
                                     "its data could not be written to the temporary folder; set TMPDIR to "
                                     "one with more room"}
                                  .encoded();
                }
            }
        }
        writeFile(ksr::captureName(order), records);
    }
};

Capture::Capture(const Order& order, const Launch& launch, const Kernel& kernel, const Queue& queue)
    : queue_(launch.queue), contents_(std::make_shared<Contents>(Contents{order.index})) {
    if (const std::string reason = whyNotCapturable(launch, kernel, queue); !reason.empty()) {
        contents_->add({Kind::Refusal, {}, reason});
        isRefused_ = true;
        return;
    }
    // The count of dimensions is followed by the grid, the group and the offset of each axis.
    Record shape{Kind::Shape, {launch.dimensions}};
    for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
        shape.numbers.at(1 + (3 * axis)) = launch.grid[axis];
        if (launch.group != nullptr) {
            shape.numbers.at(2 + (3 * axis)) = launch.group[axis];
        }
        if (launch.offset != nullptr) {
            shape.numbers.at(3 + (3 * axis)) = launch.offset[axis];
        }
    }
    std::error_code ignored;
    contents_->add(shape);
    contents_->add({Kind::Folder, {}, std::filesystem::current_path(ignored).string()});
    contents_->add({Kind::OnDevice, {}, queue.deviceName});
    const Program& program = *kernel.program;
    contents_->add({Kind::Program, {program.sourceHash(), program.optionsHash()}});
    for (const Unit& unit : program.units) {
        contents_->add({Kind::Source, {}, unit.source});
        contents_->add({Kind::Options, {}, unit.options});
        for (const auto& [name, text] : unit.headers) {
            // A record has only one text, so its number says where the header's name ends.
            contents_->add({Kind::Header, {name.size()}, name + text});
        }
    }
    for (const Argument& argument : kernel.arguments) {
        addArgumentRecord(argument);
    }
    enqueueWaitForInputs(launch);
    queueMemoryReads(/*isAfter=*/false);
}

void Capture::addArgumentRecord(const Argument& argument) {
    // Number 0 is the argument's kind, and number 1 is its size. In place of the size, a memory object has
    // its position in `objects_` and its offset in bytes, and a sampler has its three settings.
    Record record{Kind::Argument, {static_cast<std::uint64_t>(argument.kind), argument.size}, argument.bytes};
    if (argument.kind == ksr::ArgumentKind::Memory) {
        auto* memory = handleIn<cl_mem>(argument);
        record.numbers[1] = numberOf(wholeObjectOf(memory));
        if (wholeObjectOf(memory) != memory) {
            record.numbers[2] = askMemory<std::size_t>(memory, CL_MEM_OFFSET);
        }
    } else if (argument.kind == ksr::ArgumentKind::Sampler) {
        const auto askSampler = [&](cl_sampler_info name) {
            return ask<cl_uint>(driver.clGetSamplerInfo, handleIn<cl_sampler>(argument), name);
        };
        record.numbers[1] = askSampler(CL_SAMPLER_ADDRESSING_MODE);
        record.numbers[2] = askSampler(CL_SAMPLER_FILTER_MODE);
        record.numbers[3] = askSampler(CL_SAMPLER_NORMALIZED_COORDS);
    }
    contents_->add(record);
}

std::size_t Capture::numberOf(cl_mem memory) {
    const auto number = static_cast<std::size_t>(std::ranges::find(objects_, memory) - objects_.begin());
    if (number == objects_.size()) {
        objects_.push_back(memory);
        cl_image_format format{};
        Sizes region{};
        if (isImage(memory)) {
            format = ask<cl_image_format>(driver.clGetImageInfo, memory, cl_image_info{CL_IMAGE_FORMAT});
            region = regionOf(memory);
        }
        contents_->add({Kind::Memory,
                        {askMemory<cl_mem_object_type>(memory, CL_MEM_TYPE), format.image_channel_order,
                         format.image_channel_data_type, region[0], region[1], region[2]}});
    }
    return number;
}

void Capture::queueMemoryReads(bool isAfter) {
    enqueueBarrier(queue_);
    try {
        for (cl_mem memory : objects_) {
            std::string& bytes = contents_->memory(isAfter).emplace_back();
            const cl_int status = startReading(queue_, memory, bytes);
            contents_->refuseOnError(status, "reading its memory");
        }
    } catch (const std::bad_alloc&) {
        contents_->refuseOnError(CL_OUT_OF_HOST_MEMORY, "making room for its data");
    }
    enqueueBarrier(queue_);
}

void Capture::finish(bool wasLaunched) {
    contents_->wasLaunched = wasLaunched;
    if (isRefused_) {
        contents_->save(CL_SUCCESS);
        return;
    }
    // Even without a launch, the reads that are queued already must end before their memory is freed.
    if (wasLaunched) {
        queueMemoryReads(/*isAfter=*/true);
    }
    if (tryToDrain(queue_)) {
        contents_->save(driver.clFinish(queue_));
        return;
    }
    // A callback saves the contents later. It gets a shared_ptr on the heap, which keeps the contents alive
    // until then, and which the callback deletes.
    cl_event done = nullptr; // completes when the launch and all the reads have ended
    driver.clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &done);
    driver.clSetEventCallback(
        done, CL_COMPLETE,
        [](cl_event, cl_int status, void* data) {
            const std::unique_ptr<std::shared_ptr<Contents>> contents(
                static_cast<std::shared_ptr<Contents>*>(data));
            (*contents)->save(status);
        },
        new std::shared_ptr(contents_));
    driver.clFlush(queue_);
    driver.clReleaseEvent(done);
}

} // namespace kernelscope::recorder
