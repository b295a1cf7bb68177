// Records allocations, transfers, fills and maps. hookMemory(), at the end, puts this file's functions in the
// place of OpenCL's, so each has the parameters of the function that it replaces. It calls the real one
// through the table `driver`, and a template's `Function` is a pointer to the member of that table to call.
//
// As in OpenCL, `row` and `slice` are pitches in bytes, and a `region` is a width, a height and a depth.

#include "queues.hpp"

#include <cstring>
#include <numeric>
#include <span>

namespace kernelscope::recorder {
namespace {

using Table = cl_icd_dispatch;
using Size = std::size_t;
using Events = const cl_event*;

Size volumeOf(const Size* region) {
    return region[0] * region[1] * region[2];
}

Size bytesOf(cl_mem image, const Size* region) {
    return volumeOf(region) * ask<Size>(driver.clGetImageInfo, image, cl_image_info{CL_IMAGE_ELEMENT_SIZE});
}

template <typename Value>
std::uint32_t hashOfValue(const Value& value) {
    return ksr::hashOf({reinterpret_cast<const char*>(&value), sizeof value});
}

/// Hashes a few words of the data, which is enough to recognise downloaded data when it is uploaded again. If
/// those words are all alike, as zeros are, they identify nothing, so the data's address is hashed too.
std::uint32_t fingerprintOf(const void* data, Size bytes) {
    constexpr Size wordBytes = sizeof(std::uint32_t);
    const Size wordCount = bytes / wordBytes;
    std::array<std::uint32_t, 32> samples{};
    const Size count = std::min(samples.size(), wordCount);
    for (Size index = 0; index < count; ++index) {
        // The samples are spread evenly from the first word to the last.
        const Size word = (wordCount - 1) * index / std::max<Size>(count - 1, 1);
        std::memcpy(&samples[index], static_cast<const char*>(data) + (wordBytes * word), wordBytes);
    }
    const bool isUniform = std::all_of(samples.begin(), samples.begin() + count,
                                       [&](std::uint32_t each) { return each == samples[0]; });
    if (isUniform) {
        return hashOfValue(samples) ^ hashOfValue(data);
    }
    return hashOfValue(samples);
}

/// Whether the pointer lies in pinned memory that the program has mapped (see recordMap()).
bool isPinned(const void* pointer) {
    Process& process = Process::current();
    const std::scoped_lock lock(process.mutex);
    const auto* address = static_cast<const char*>(pointer);
    // `pinnedRanges` leads from each range's start to its length. Only the last range that starts at or
    // before the address can hold it.
    const auto after = process.pinnedRanges.upper_bound(address);
    return after != process.pinnedRanges.begin() &&
           address < std::prev(after)->first + std::prev(after)->second;
}

/// The host's end of an upload or a download.
struct HostSide {
    Kind kind;
    cl_mem memory;
    const void* pointer;
    cl_bool blocks;
    bool isDense = true; ///< There are no gaps between its rows, so all of it may be read.

    /// The record of the transfer. ksr::Kind::Upload lists its numbers.
    [[nodiscard]] Record describe(Size bytes) const {
        std::uint32_t fingerprint = 0;
        // A transfer that does not block may not have ended, so its data may not be there yet.
        if (isDense && blocks != CL_FALSE) {
            fingerprint = fingerprintOf(pointer, bytes);
        }
        // Without a fingerprint, KernelScope matches an upload with a download by the transfer's two ends.
        const std::uint32_t hashOfEnds = hashOfValue(std::pair(memory, pointer));
        return {kind, {bytes, blocks, isPinned(pointer) ? 1U : 0U, hashOfEnds, fingerprint}};
    }
};

/// Calls the driver's function with the queue, the `rest` of its arguments and an event, and records the
/// command. `describe` returns the command's record, and is called only if the command was queued.
template <auto Function, typename Describe, typename... Rest>
cl_int enqueueAndRecordCommand(cl_command_queue queue, cl_bool blocks, cl_event* event,
                               const Describe& describe, Rest... rest) {
    return recordCommand(
        queue, blocks != CL_FALSE, event,
        [&](cl_event* eventOut) { return (driver.*Function)(queue, rest..., eventOut); }, describe);
}

// Each of the next three serves both a write and a read. `Direction` is Upload or Download.

template <auto Function, Kind Direction, typename Pointer>
cl_int moveBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, Size offset, Size bytes,
                  Pointer* host, cl_uint waitCount, Events waitList, cl_event* event) {
    return enqueueAndRecordCommand<Function>(
        queue, blocks, event, [&] { return HostSide{Direction, buffer, host, blocks}.describe(bytes); },
        buffer, blocks, offset, bytes, host, waitCount, waitList);
}

template <auto Function, Kind Direction, typename Pointer>
cl_int moveRectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const Size* origin,
                     const Size* hostOrigin, const Size* region, Size row, Size slice, Size hostRow,
                     Size hostSlice, Pointer* host, cl_uint waitCount, Events waitList, cl_event* event) {
    return enqueueAndRecordCommand<Function>(
        queue, blocks, event,
        [&] {
            return HostSide{Direction, buffer, host, blocks, /*isDense=*/false}.describe(volumeOf(region));
        },
        buffer, blocks, origin, hostOrigin, region, row, slice, hostRow, hostSlice, host, waitCount,
        waitList);
}

template <auto Function, Kind Direction, typename Pointer>
cl_int moveImage(cl_command_queue queue, cl_mem image, cl_bool blocks, const Size* origin, const Size* region,
                 Size row, Size slice, Pointer* host, cl_uint waitCount, Events waitList, cl_event* event) {
    return enqueueAndRecordCommand<Function>(
        queue, blocks, event,
        [&] {
            // A pitch of 0 tells OpenCL that the rows or slices follow each other directly.
            const bool isDense = row == 0 && slice == 0;
            return HostSide{Direction, image, host, blocks, isDense}.describe(bytesOf(image, region));
        },
        image, blocks, origin, region, row, slice, host, waitCount, waitList);
}

/// The body of recordDeviceCommand(). `Index` counts all of the `arguments` but the last, which is the event.
template <auto Function, Kind Work, auto Bytes, typename Tuple, Size... Index>
cl_int recordDeviceCommandWithIndexes(cl_command_queue queue, const Tuple& arguments,
                                      std::index_sequence<Index...> /*indexes*/) {
    cl_event* event = std::get<sizeof...(Index)>(arguments);
    const auto describe = [&] { return Record{Work, {Bytes(std::get<Index>(arguments)...)}}; };
    return enqueueAndRecordCommand<Function>(queue, CL_FALSE, event, describe, std::get<Index>(arguments)...);
}

/// Records a command that stays on the device. `Bytes` is a function that gets the arguments between the
/// queue and the event, and returns how many bytes the command moves.
template <auto Function, Kind Work, auto Bytes, typename... Arguments>
cl_int recordDeviceCommand(cl_command_queue queue, Arguments... arguments) {
    return recordDeviceCommandWithIndexes<Function, Work, Bytes>(
        queue, std::tuple(arguments...), std::make_index_sequence<sizeof...(Arguments) - 1>());
}

/// Calls `map`, which queues the mapping, and records the command. `bytes` returns the mapping's length. A
/// mapping of pinned memory is also added to Process::pinnedRanges.
template <typename Map, typename Bytes>
void* recordMap(cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_event* event, cl_int* error,
                const Map& map, const Bytes& bytes) {
    void* pointer = nullptr;
    cl_int status = CL_SUCCESS;
    recordCommand(
        queue, blocks != CL_FALSE, event,
        [&](cl_event* eventOut) {
            pointer = map(eventOut, &status);
            return status;
        },
        [&] { return Record{Kind::Map, {bytes(), blocks}}; });
    giveIfWanted(error, status);
    if (status != CL_SUCCESS) {
        return pointer;
    }
    // OpenCL's way to get pinned memory is to map a buffer that has this flag.
    const auto flags = ask<cl_mem_flags>(driver.clGetMemObjectInfo, memory, cl_mem_info{CL_MEM_FLAGS});
    if ((flags & CL_MEM_ALLOC_HOST_PTR) != 0) {
        const Size length = bytes();
        const std::scoped_lock lock(Process::current().mutex);
        Process::current().pinnedRanges[static_cast<const char*>(pointer)] = length;
    }
    return pointer;
}

void* mapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, Size offset,
                Size bytes, cl_uint waitCount, Events waitList, cl_event* event, cl_int* error) {
    return recordMap(
        queue, buffer, blocks, event, error,
        [&](cl_event* eventOut, cl_int* status) {
            return driver.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waitCount, waitList,
                                             eventOut, status);
        },
        [&] { return bytes; });
}

void* mapImage(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags, const Size* origin,
               const Size* region, Size* row, Size* slice, cl_uint waitCount, Events waitList,
               cl_event* event, cl_int* error) {
    return recordMap(
        queue, image, blocks, event, error,
        [&](cl_event* eventOut, cl_int* status) {
            return driver.clEnqueueMapImage(queue, image, blocks, flags, origin, region, row, slice,
                                            waitCount, waitList, eventOut, status);
        },
        [&] { return bytesOf(image, region); });
}

/// Removes an unmapped pointer from Process::pinnedRanges. It is the `Bytes` function of
/// recordDeviceCommand() for an unmap, and returns 0 since an unmap counts as moving no bytes.
Size forgetMapping(cl_mem /*memory*/, void* pointer, cl_uint /*waitCount*/, Events /*waitList*/) {
    const std::scoped_lock lock(Process::current().mutex);
    Process::current().pinnedRanges.erase(static_cast<const char*>(pointer));
    return 0;
}

// In the names of this file, "shared" means OpenCL's shared virtual memory (SVM).
cl_int copyShared(cl_command_queue queue, cl_bool blocks, void* to, const void* from, Size bytes,
                  cl_uint waitCount, Events waitList, cl_event* event) {
    return enqueueAndRecordCommand<&Table::clEnqueueSVMMemcpy>(
        queue, blocks, event, [&] { return Record{Kind::Copy, {bytes, blocks}}; }, blocks, to, from, bytes,
        waitCount, waitList);
}

cl_int mapShared(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void* pointer, Size bytes,
                 cl_uint waitCount, Events waitList, cl_event* event) {
    return enqueueAndRecordCommand<&Table::clEnqueueSVMMap>(
        queue, blocks, event, [&] { return Record{Kind::Map, {bytes, blocks}}; }, blocks, flags, pointer,
        bytes, waitCount, waitList);
}

/// Calls a function that creates a buffer or an image, and records the call with the object's size.
template <auto Function, typename... Arguments>
cl_mem allocate(Arguments... arguments) {
    const std::uint64_t startNs = ksr::clockNs();
    cl_mem memory = (driver.*Function)(arguments...);
    if (memory != nullptr) {
        Process::current().writeCall(
            startNs,
            {Kind::Allocation, {ask<Size>(driver.clGetMemObjectInfo, memory, cl_mem_info{CL_MEM_SIZE})}});
    }
    return memory;
}

void* allocateShared(cl_context context, cl_svm_mem_flags flags, Size bytes, cl_uint alignment) {
    const std::uint64_t startNs = ksr::clockNs();
    void* pointer = driver.clSVMAlloc(context, flags, bytes, alignment);
    if (pointer != nullptr) {
        Process::current().writeCall(startNs, {Kind::Allocation, {bytes}});
    }
    return pointer;
}

/// The `Bytes` function of recordDeviceCommand() for a migration, which counts as a copy of the objects.
Size bytesOfMigration(cl_uint count, const cl_mem* objects, cl_mem_migration_flags /*flags*/,
                      cl_uint /*waitCount*/, Events /*waitList*/) {
    Size bytes = 0;
    for (cl_mem memory : std::span(objects, count)) {
        bytes += ask<Size>(driver.clGetMemObjectInfo, memory, cl_mem_info{CL_MEM_SIZE});
    }
    return bytes;
}

/// The same for shared memory. Without `sizes`, whole allocations move, whose sizes are not known.
Size bytesOfSharedMigration(cl_uint count, const void** /*pointers*/, const Size* sizes,
                            cl_mem_migration_flags /*flags*/, cl_uint /*waitCount*/, Events /*waitList*/) {
    if (sizes == nullptr) {
        return 0;
    }
    return std::accumulate(sizes, sizes + count, Size{0});
}

/// Hooks the copies, fills and unmaps. Each lambda takes its OpenCL function's arguments after the queue, and
/// picks out those that give the size.
void hookDeviceCommands(Table& hooks) {
    using enum Kind;
    hooks.clEnqueueCopyBuffer =
        recordDeviceCommand<&Table::clEnqueueCopyBuffer, Copy,
                            [](cl_mem, cl_mem, Size, Size, Size bytes, auto...) { return bytes; }>;
    hooks.clEnqueueCopyBufferRect = recordDeviceCommand<&Table::clEnqueueCopyBufferRect, Copy,
                                                        [](cl_mem, cl_mem, auto, auto, const Size* region,
                                                           auto...) { return volumeOf(region); }>;
    hooks.clEnqueueCopyImage = recordDeviceCommand<&Table::clEnqueueCopyImage, Copy,
                                                   [](cl_mem image, cl_mem, auto, auto, const Size* region,
                                                      auto...) { return bytesOf(image, region); }>;
    hooks.clEnqueueCopyImageToBuffer = recordDeviceCommand<&Table::clEnqueueCopyImageToBuffer, Copy,
                                                           [](cl_mem image, cl_mem, auto, const Size* region,
                                                              auto...) { return bytesOf(image, region); }>;
    hooks.clEnqueueCopyBufferToImage =
        recordDeviceCommand<&Table::clEnqueueCopyBufferToImage, Copy,
                            [](cl_mem, cl_mem image, Size, auto, const Size* region, auto...) {
                                return bytesOf(image, region);
                            }>;
    hooks.clEnqueueFillBuffer =
        recordDeviceCommand<&Table::clEnqueueFillBuffer, Fill,
                            [](cl_mem, auto, Size, Size, Size bytes, auto...) { return bytes; }>;
    hooks.clEnqueueFillImage = recordDeviceCommand<&Table::clEnqueueFillImage, Fill,
                                                   [](cl_mem image, auto, auto, const Size* region, auto...) {
                                                       return bytesOf(image, region);
                                                   }>;
    hooks.clEnqueueSVMMemFill =
        recordDeviceCommand<&Table::clEnqueueSVMMemFill, Fill,
                            [](auto, auto, Size, Size bytes, auto...) { return bytes; }>;
    hooks.clEnqueueUnmapMemObject =
        recordDeviceCommand<&Table::clEnqueueUnmapMemObject, Unmap, forgetMapping>;
    hooks.clEnqueueSVMUnmap =
        recordDeviceCommand<&Table::clEnqueueSVMUnmap, Unmap, [](auto...) { return Size{0}; }>;
    hooks.clEnqueueSVMMemcpy = copyShared;
    hooks.clEnqueueMigrateMemObjects =
        recordDeviceCommand<&Table::clEnqueueMigrateMemObjects, Copy, bytesOfMigration>;
    hooks.clEnqueueSVMMigrateMem =
        recordDeviceCommand<&Table::clEnqueueSVMMigrateMem, Copy, bytesOfSharedMigration>;
}

} // namespace

void hookMemory(Table& hooks) {
    using enum Kind;
    hooks.clEnqueueWriteBuffer = moveBuffer<&Table::clEnqueueWriteBuffer, Upload>;
    hooks.clEnqueueReadBuffer = moveBuffer<&Table::clEnqueueReadBuffer, Download>;
    hooks.clEnqueueWriteBufferRect = moveRectangle<&Table::clEnqueueWriteBufferRect, Upload>;
    hooks.clEnqueueReadBufferRect = moveRectangle<&Table::clEnqueueReadBufferRect, Download>;
    hooks.clEnqueueWriteImage = moveImage<&Table::clEnqueueWriteImage, Upload>;
    hooks.clEnqueueReadImage = moveImage<&Table::clEnqueueReadImage, Download>;
    hookDeviceCommands(hooks);
    hooks.clEnqueueMapBuffer = mapBuffer;
    hooks.clEnqueueMapImage = mapImage;
    hooks.clEnqueueSVMMap = mapShared;

    hooks.clCreateBuffer = allocate<&Table::clCreateBuffer>;
    hooks.clCreateBufferWithProperties = allocate<&Table::clCreateBufferWithProperties>;
    hooks.clCreateImage = allocate<&Table::clCreateImage>;
    hooks.clCreateImage2D = allocate<&Table::clCreateImage2D>;
    hooks.clCreateImage3D = allocate<&Table::clCreateImage3D>;
    hooks.clCreateImageWithProperties = allocate<&Table::clCreateImageWithProperties>;
    hooks.clSVMAlloc = allocateShared;
}

} // namespace kernelscope::recorder
