// Carries out an Order, which is KernelScope's request to the recorder, to capture a launch. The launch is
// described by a list of Records. Each has a kind, some numbers and a text, whose meanings are listed at
// ksr::Kind. KernelScope reads the files when the program has ended, and makes a job of them.

#include "capture.hpp"

#include "arguments.hpp"

#include <deque>
#include <filesystem>
#include <fstream>

namespace kernelscope::recorder {
namespace {

template <typename Value>
Value askMemory(cl_mem memory, cl_mem_info name) {
    return ask<Value>(driver.clGetMemObjectInfo, memory, name);
}

bool isImage(cl_mem memory) {
    return askMemory<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER;
}

/// The image's width, height and depth in pixels. An axis that the image lacks has the length 1.
Sizes regionOf(cl_mem image) {
    const auto length = [image](cl_image_info name) {
        return std::max<std::size_t>(ask<std::size_t>(driver.clGetImageInfo, image, name), 1);
    };
    return {length(CL_IMAGE_WIDTH), length(CL_IMAGE_HEIGHT), length(CL_IMAGE_DEPTH)};
}

/// Keeps the commands before it apart from those after it, even in an out-of-order queue.
cl_int enqueueBarrier(cl_command_queue queue) {
    return driver.clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr);
}

std::size_t byteSizeOf(cl_mem memory) {
    if (!isImage(memory)) {
        return askMemory<std::size_t>(memory, CL_MEM_SIZE);
    }
    const Sizes region = regionOf(memory);
    const auto pixelBytes =
        ask<std::size_t>(driver.clGetImageInfo, memory, cl_image_info{CL_IMAGE_ELEMENT_SIZE});
    return region[0] * region[1] * region[2] * pixelBytes;
}

bool isReadableBuffer(cl_mem memory) {
    constexpr cl_mem_flags forbidReading = CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY;
    return !isImage(memory) && (askMemory<cl_mem_flags>(memory, CL_MEM_FLAGS) & forbidReading) == 0;
}

/// Queues a read of the whole object, without waiting for it.
cl_int startReading(cl_command_queue queue, cl_mem memory, std::string& bytes) {
    bytes.resize(byteSizeOf(memory));
    if (isReadableBuffer(memory)) {
        return driver.clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, bytes.size(), bytes.data(), 0, nullptr,
                                          nullptr);
    }
    // The host may be forbidden to read the object, but not a copy of it.
    cl_int status = CL_SUCCESS;
    cl_mem copy = driver.clCreateBuffer(askMemory<cl_context>(memory, CL_MEM_CONTEXT), CL_MEM_READ_WRITE,
                                        bytes.size(), nullptr, &status);
    if (copy == nullptr) {
        return status;
    }
    if (isImage(memory)) {
        const Sizes origin{};
        const Sizes region = regionOf(memory);
        status = driver.clEnqueueCopyImageToBuffer(queue, memory, copy, origin.data(), region.data(), 0, 0,
                                                   nullptr, nullptr);
    } else {
        status = driver.clEnqueueCopyBuffer(queue, memory, copy, 0, 0, bytes.size(), 0, nullptr, nullptr);
    }
    enqueueBarrier(queue);
    if (status == CL_SUCCESS) {
        status = driver.clEnqueueReadBuffer(queue, copy, CL_FALSE, 0, bytes.size(), bytes.data(), 0, nullptr,
                                            nullptr);
    }
    driver.clReleaseMemObject(copy);
    return status;
}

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

} // namespace

/// What has been captured so far. It may outlive the Capture, until the device has finished.
struct Capture::Contents {
    /// The index of the order that asked for the capture.
    std::size_t order = 0;
    std::string records; ///< The encoded description of the launch.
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
        refuseOnError(status, "the launch");
        for (const bool isAfter : {false, true}) {
            const std::deque<std::string>& objects = memory(isAfter);
            for (std::size_t index = 0; index < objects.size(); ++index) {
                if (!writeFile(ksr::memoryName(order, index, isAfter), objects[index])) {
                    add({Kind::Refusal,
                         {},
                         "its data could not be written to the temporary folder; set TMPDIR to one with more "
                         "room"});
                }
            }
        }
        writeFile(ksr::captureName(order), records);
    }
};

Capture::Capture(const Order& order, const Launch& launch, const Kernel& kernel, const Queue& queue)
    : queue_(launch.queue), contents_(std::make_shared<Contents>(Contents{order.index})) {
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
    // An empty source tells KernelScope that the program came from a binary.
    contents_->add({Kind::Source, {}, kernel.program->hasSource ? kernel.program->source : ""});
    contents_->add({Kind::Options, {}, kernel.program->options});
    for (const auto& [name, text] : kernel.program->headers) {
        // A record has only one text, so its number says where the header's name ends.
        contents_->add({Kind::Header, {name.size()}, name + text});
    }
    for (const Argument& argument : kernel.arguments) {
        addArgumentRecord(argument);
    }
    // The events that the launch waits for may still write its inputs, so the reads must wait for them too.
    if (launch.waitCount > 0) {
        driver.clEnqueueBarrierWithWaitList(queue_, launch.waitCount, launch.waitList, nullptr);
    }
    queueMemoryReads(/*isAfter=*/false);
}

void Capture::refuse(const Order& order, std::string_view reason) {
    writeFile(ksr::captureName(order.index), Record{Kind::Refusal, {}, reason}.encoded());
}

void Capture::addArgumentRecord(const Argument& argument) {
    // Number 0 is the argument's kind, and number 1 is its size. In place of the size, a memory object has
    // its position in `objects_` and its offset in bytes, and a sampler has its three settings.
    Record record{Kind::Argument, {static_cast<std::uint64_t>(argument.kind), argument.size}, argument.bytes};
    if (argument.kind == ksr::ArgumentKind::Memory) {
        auto* memory = handleIn<cl_mem>(argument);
        cl_mem parent = nullptr;
        if (!isImage(memory)) {
            parent = askMemory<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
        }
        if (parent == nullptr) {
            record.numbers[1] = numberOf(memory);
        } else {
            // Sub-buffers may overlap, so the whole buffer that they are part of is captured.
            record.numbers[1] = numberOf(parent);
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

void Capture::finish(cl_int launchStatus) {
    contents_->refuseOnError(launchStatus, "the launch");
    queueMemoryReads(/*isAfter=*/true);
    cl_event done = nullptr; // completes when the launch and all the reads have ended
    driver.clEnqueueMarkerWithWaitList(queue_, 0, nullptr, &done);
    if (hasOpenUserEvents()) {
        // Waiting here could deadlock, so a callback saves the contents. It gets a shared_ptr on the heap,
        // which keeps the contents alive until then, and which the callback deletes.
        driver.clSetEventCallback(
            done, CL_COMPLETE,
            [](cl_event, cl_int status, void* data) {
                const std::unique_ptr<std::shared_ptr<Contents>> contents(
                    static_cast<std::shared_ptr<Contents>*>(data));
                (*contents)->save(status);
            },
            new std::shared_ptr(contents_));
    } else {
        contents_->save(driver.clFinish(queue_));
    }
    driver.clReleaseEvent(done);
}

} // namespace kernelscope::recorder
