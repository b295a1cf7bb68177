#include "inspect/counters/cuda_run.hpp"

#include "base/errors.hpp"
#include "formats/wire_format.hpp"
#include "inspect/counters/ptx_for_cuda.hpp"

#include <QFile>
#include <QLibrary>

namespace kernelscope {

// These list the members of each struct, by which WireWriter and WireReader turn it into bytes and back.
KERNELSCOPE_FIELDS(CudaRun::Argument, value, position);
KERNELSCOPE_FIELDS(CudaRun::Constants, position, bytes, target);
KERNELSCOPE_FIELDS(CudaRun::Step, kernel, clearPosition, clearBytes, module, groups, group, localBytes,
                   arguments, constants, isProfiled);
KERNELSCOPE_FIELDS(CudaRun, deviceUuid, blockBytes, modules, steps);

namespace {

/// CUDA's driver. It is loaded at run time, so that building needs no CUDA.
class Cuda {
public:
    /// Calls the driver's function `name`, and throws Error if it fails. Each argument must have exactly the
    /// type that cuda.h gives its parameter.
    template <typename... Arguments>
    void operator()(const char* name, Arguments... arguments) {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(library_.resolve(name));
        if (function == nullptr) {
            throw Error("CUDA's driver is missing: {}", library_.errorString().toStdString());
        }
        if (const int status = function(arguments...); status != 0) {
            const char* description = "an unknown error";
            if (std::string_view(name) != "cuGetErrorString") {
                (*this)("cuGetErrorString", status, &description);
            }
            throw Error("{} failed: {}", name, description);
        }
    }

private:
    /// libcuda.so.1
    QLibrary library_{"cuda", 1};
};

/// Makes the context of the GPU with this UUID the current one.
void openCudaDevice(Cuda& cuda, const QByteArray& wantedUuid) {
    cuda("cuInit", 0U);
    int count = 0;
    cuda("cuDeviceGetCount", &count);
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        int device = 0;
        cuda("cuDeviceGet", &device, ordinal);
        // MIG divides a card into instances with UUIDs of their own, and OpenCL may then give either the
        // card's or the instance's. CUDA lists only one instance, so a match of either is safe. A UUID has 16
        // bytes.
        QByteArray ofCard(16, 0);
        QByteArray ofInstance(16, 0);
        cuda("cuDeviceGetUuid", ofCard.data(), device);
        cuda("cuDeviceGetUuid_v2", ofInstance.data(), device);
        if (wantedUuid == ofCard || wantedUuid == ofInstance) {
            void* context = nullptr;
            cuda("cuDevicePrimaryCtxRetain", &context, device);
            cuda("cuCtxSetCurrent", context);
            return;
        }
    }
    throw Error("CUDA does not list this GPU");
}

/// `block` is the block's address on the device. This turns the positions in the step's arguments into
/// addresses, so a step can be launched only once.
void launchWithCuda(Cuda& cuda, CudaRun::Step& step, void* module, quint64 block) {
    void* kernel = nullptr;
    cuda("cuModuleGetFunction", &kernel, module, step.kernel.constData());
    // Copy the buffers of `constant` arguments from the block into the module's array in constant memory.
    for (const CudaRun::Constants& part : step.constants) {
        quint64 array = 0;
        std::size_t size = 0;
        cuda("cuModuleGetGlobal_v2", &array, &size, module, constantArrayName);
        cuda("cuMemcpyDtoD_v2", array + part.target, block + part.position, std::size_t{part.bytes});
    }
    // CUDA takes a pointer to each argument's value.
    std::vector<void*> arguments;
    for (CudaRun::Argument& argument : step.arguments) {
        if (argument.value.isEmpty()) {
            argument.position += block; // It is an address from here on.
            arguments.push_back(&argument.position);
        } else {
            arguments.push_back(argument.value.data());
        }
    }
    // Nsight Compute measures only the launches that are made while the profiler is started.
    cuda(step.isProfiled ? "cuProfilerStart" : "cuProfilerStop");
    // The two null pointers ask for the default stream, and for no extra options.
    cuda("cuLaunchKernel", kernel, step.groups[0], step.groups[1], step.groups[2], step.group[0],
         step.group[1], step.group[2], step.localBytes, static_cast<void*>(nullptr), arguments.data(),
         static_cast<void**>(nullptr));
}

} // namespace

QByteArray encodeCudaRun(const CudaRun& run) {
    QByteArray bytes;
    WireWriter(bytes).write(run);
    return bytes;
}

void executeCudaRun(const QString& runPath, const QString& blockPath) {
    QFile runFile(runPath);
    QFile blockFile(blockPath);
    if (!runFile.open(QIODevice::ReadOnly) || !blockFile.open(QIODevice::ReadWrite)) {
        throw Error("cannot open {} or {}", runPath.toStdString(), blockPath.toStdString());
    }
    auto run = WireReader(runFile.readAll()).read<CudaRun>();
    const std::size_t size = run.blockBytes;
    void* host = blockFile.map(0, static_cast<qint64>(size));
    if (host == nullptr && size > 0) {
        throw Error("cannot map {}: {}", blockPath.toStdString(), blockFile.errorString().toStdString());
    }

    Cuda cuda;
    openCudaDevice(cuda, run.deviceUuid);
    std::vector<void*> modules;
    for (const QByteArray& ptx : run.modules) {
        void* loaded = nullptr;
        cuda("cuModuleLoadData", &loaded, ptx.constData());
        modules.push_back(loaded);
    }
    // Upload the block of memory, run the steps on it, and download it into the mapped file again.
    quint64 block = 0;
    cuda("cuMemAlloc_v2", &block, size);
    cuda("cuMemcpyHtoD_v2", block, host, size);
    for (CudaRun::Step& step : run.steps) {
        if (step.kernel.isEmpty()) {
            cuda("cuMemsetD8_v2", block + step.clearPosition, std::uint8_t{0}, std::size_t{step.clearBytes});
        } else {
            launchWithCuda(cuda, step, modules.at(static_cast<std::size_t>(step.module)), block);
        }
    }
    cuda("cuCtxSynchronize");
    cuda("cuProfilerStop");
    cuda("cuMemcpyDtoH_v2", host, block, size);
}

} // namespace kernelscope
