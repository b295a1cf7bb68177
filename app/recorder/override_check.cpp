#include "override_check.hpp"

#include "arguments.hpp"
#include "launch_data.hpp"
#include "result_comparison.hpp"

namespace kernelscope::recorder {
namespace {

constexpr auto copyStep = "copying its data for the check";

/// A buffer's copy ends with a guard of this many bytes, which shows a write past the end.
std::size_t guardBytesFor(cl_mem buffer, std::size_t bytes) {
    constexpr std::size_t guardBytes = 4096;
    // A guard must not push a buffer over the usual limit for constant memory.
    constexpr std::size_t mostConstantBytes = 65536;
    if (bytes <= mostConstantBytes &&
        (askMemory<cl_mem_flags>(buffer, CL_MEM_FLAGS) & CL_MEM_READ_ONLY) != 0) {
        return std::min(guardBytes, mostConstantBytes - bytes);
    }
    return guardBytes;
}

OwnMemory makeImageLike(cl_mem image) {
    const auto askImage = [image](cl_image_info name) {
        return ask<std::size_t>(driver.clGetImageInfo, image, name);
    };
    const auto format = ask<cl_image_format>(driver.clGetImageInfo, image, cl_image_info{CL_IMAGE_FORMAT});
    cl_image_desc shape{};
    shape.image_type = askMemory<cl_mem_object_type>(image, CL_MEM_TYPE);
    shape.image_width = askImage(CL_IMAGE_WIDTH);
    shape.image_height = askImage(CL_IMAGE_HEIGHT);
    shape.image_depth = askImage(CL_IMAGE_DEPTH);
    shape.image_array_size = askImage(CL_IMAGE_ARRAY_SIZE);
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        throw OverrideFailure{"it cannot be checked, since it takes an image buffer"};
    }
    // Some formats exist only for reading, or only for writing.
    const cl_mem_flags access = askMemory<cl_mem_flags>(image, CL_MEM_FLAGS) &
                                (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE);
    cl_int status = CL_SUCCESS;
    OwnMemory copy(driver.clCreateImage(askMemory<cl_context>(image, CL_MEM_CONTEXT), access, &format, &shape,
                                        nullptr, &status));
    requireSuccess(status, copyStep);
    return copy;
}

/// One of the program's memory objects, and the object that stands in for it during a check.
struct StandIn {
    explicit StandIn(cl_mem programsObject) : real(programsObject) {
        if (isImage(real)) {
            copy = makeImageLike(real);
            return;
        }
        bytes = askMemory<std::size_t>(real, CL_MEM_SIZE);
        guardBytes = guardBytesFor(real, bytes);
        cl_int status = CL_SUCCESS;
        copy.reset(driver.clCreateBuffer(askMemory<cl_context>(real, CL_MEM_CONTEXT), CL_MEM_READ_WRITE,
                                         bytes + guardBytes, nullptr, &status));
        requireSuccess(status, copyStep);
    }

    /// Queues the commands that give the copy the real object's contents.
    void refill(cl_command_queue queue) const {
        if (isImage(real)) {
            const Sizes origin{};
            requireSuccess(driver.clEnqueueCopyImage(queue, real, copy.get(), origin.data(), origin.data(),
                                                     regionOf(real).data(), 0, nullptr, nullptr),
                           copyStep);
            return;
        }
        requireSuccess(driver.clEnqueueCopyBuffer(queue, real, copy.get(), 0, 0, bytes, 0, nullptr, nullptr),
                       copyStep);
        if (guardBytes > 0) {
            constexpr cl_uchar pattern = 0xa5;
            requireSuccess(driver.clEnqueueFillBuffer(queue, copy.get(), &pattern, 1, bytes, guardBytes, 0,
                                                      nullptr, nullptr),
                           copyStep);
        }
    }

    /// Waits for the queue, and returns the copy's bytes with its guard.
    [[nodiscard]] std::string read(cl_command_queue queue) const {
        std::string contents;
        const cl_int started = startReading(queue, copy.get(), contents);
        const cl_int finished = driver.clFinish(queue);
        requireSuccess(started, "reading the check's results");
        requireSuccess(finished, "the check");
        return contents;
    }

    cl_mem real;
    std::vector<std::size_t> arguments; ///< The indexes of those that refer to the object.
    OwnMemory copy;
    // Both are 0 for an image.
    std::size_t bytes = 0;
    std::size_t guardBytes = 0;
};

/// A launch's arguments, with a copy in place of each memory object.
class CopiedArguments {
public:
    explicit CopiedArguments(std::vector<Argument> programs) : arguments(std::move(programs)) {
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            if (arguments[index].kind == ksr::ArgumentKind::Memory) {
                cl_mem copy = standInFor(handleIn<cl_mem>(arguments[index]), index);
                std::memcpy(arguments[index].bytes.data(), static_cast<void*>(&copy), sizeof(void*));
            }
        }
    }

    /// Queues the side's launch on fresh copies.
    void run(const CheckedSide& side) const {
        cl_command_queue queue = side.launch.queue;
        enqueueBarrier(queue);
        for (const StandIn& standIn : standIns) {
            standIn.refill(queue);
        }
        enqueueBarrier(queue);
        passArguments(side.argumentsFrom(arguments), side.launch.kernel);
        requireSuccess(side.launch.enqueue(nullptr), "the launch for the check");
        enqueueBarrier(queue);
    }

    std::vector<Argument> arguments;
    std::vector<StandIn> standIns;

private:
    /// Arguments that share memory in the program share it here too.
    cl_mem standInFor(cl_mem memory, std::size_t argument) {
        cl_mem whole = wholeObjectOf(memory);
        if (std::ranges::count(standIns, whole, &StandIn::real) == 0) {
            standIns.emplace_back(whole);
        }
        StandIn& standIn = *std::ranges::find(standIns, whole, &StandIn::real);
        standIn.arguments.push_back(argument);
        cl_mem copy = standIn.copy.get();
        if (whole == memory) {
            return copy;
        }
        const cl_buffer_region region{askMemory<std::size_t>(memory, CL_MEM_OFFSET),
                                      askMemory<std::size_t>(memory, CL_MEM_SIZE)};
        cl_int status = CL_SUCCESS;
        subBuffers_.emplace_back(
            driver.clCreateSubBuffer(copy, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
        requireSuccess(status, copyStep);
        return subBuffers_.back().get();
    }

    std::vector<OwnMemory> subBuffers_;
};

/// How to compare the memory of the program's argument with this index. A job says that itself. Otherwise,
/// floats get the usual tolerance if the driver reports the parameter's type.
std::vector<Column> columnsOf(const Order& order, std::size_t argument, cl_kernel kernel) {
    if (order.columnsByArgument.contains(argument)) {
        return order.columnsByArgument.at(argument);
    }
    const std::string type = askText(driver.clGetKernelArgInfo, kernel, static_cast<cl_uint>(argument),
                                     cl_kernel_arg_info{CL_KERNEL_ARG_TYPE_NAME});
    // From "float4*", this leaves "float".
    const std::string element = type.substr(0, type.find_last_not_of("0123456789* ") + 1);
    const std::map<std::string, std::size_t> floatSizes{{"half", 2}, {"float", 4}, {"double", 8}};
    if (!order.newArguments.empty() || !floatSizes.contains(element)) {
        return {};
    }
    return {*std::ranges::find(order.usualColumns, floatSizes.at(element), &Column::size)};
}

/// Arguments of different types may share one buffer, such as a pool. It must then be equal byte for byte.
std::vector<Column> sharedColumnsOf(const Order& order, const StandIn& standIn, cl_kernel kernel) {
    std::vector<Column> columns = columnsOf(order, standIn.arguments.front(), kernel);
    for (const std::size_t argument : standIn.arguments) {
        if (columnsOf(order, argument, kernel) != columns) {
            return {};
        }
    }
    return columns;
}

} // namespace

CheckOutcome checkOnCopies(const Order& order, const std::vector<Argument>& arguments,
                           const CheckedSide& original, const CheckedSide& changed) {
    cl_command_queue queue = original.launch.queue;
    const CopiedArguments copies(arguments);

    CheckOutcome outcome;
    copies.run(original);
    std::vector<std::string> expected;
    for (const StandIn& standIn : copies.standIns) {
        expected.push_back(standIn.read(queue));
        outcome.resultHash = (outcome.resultHash * 31) + std::hash<std::string>()(expected.back());
    }

    copies.run(changed);
    for (std::size_t index = 0; index < expected.size() && outcome.difference.empty(); ++index) {
        const StandIn& standIn = copies.standIns[index];
        const std::string actualBytes = standIn.read(queue);
        const std::string_view right = expected[index];
        const std::string_view actual = actualBytes;
        const std::size_t length = right.size() - standIn.guardBytes;
        std::string difference = describeDifference(right.substr(0, length), actual.substr(0, length),
                                                    sharedColumnsOf(order, standIn, changed.launch.kernel));
        if (right.substr(length) != actual.substr(length)) {
            difference = "it writes past the end";
        }
        if (!difference.empty()) {
            outcome.difference =
                "in argument " + std::to_string(standIn.arguments.front() + 1) + ", " + difference;
        }
    }
    return outcome;
}

} // namespace kernelscope::recorder
