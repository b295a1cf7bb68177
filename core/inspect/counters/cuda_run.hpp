#pragma once

#include <QByteArray>
#include <QList>

#include <array>

namespace kernelscope {

/// One run of a job, as CUDA is to execute it. The worker hands it to a separate process, since Nsight
/// Compute watches a whole process. All buffers lie in one block of memory, and a position is an offset into
/// that block.
struct CudaRun {
    struct Argument {
        /// The argument's bytes. If this is empty, the argument is a pointer to `position` in the block.
        QByteArray value;
        quint64 position = 0;
    };

    /// A buffer for a `constant` pointer argument. Before the launch, it is copied from the block into an
    /// array in constant memory, which KernelScope has added to the module's PTX.
    struct Constants {
        quint64 position = 0;
        quint64 bytes = 0;
        quint64 target = 0; ///< The offset in the constant array.
    };

    struct Step {
        QByteArray kernel; ///< If it is empty, the step only clears memory.
        quint64 clearPosition = 0;
        quint64 clearBytes = 0;

        qint64 module = 0;               ///< An index into `modules`.
        std::array<quint32, 3> groups{}; ///< The number of groups on each axis.
        std::array<quint32, 3> group{};  ///< The size of one group.
        /// For the arguments that point to local memory. CUDA calls it dynamic shared memory.
        quint32 localBytes = 0;
        QList<Argument> arguments;
        QList<Constants> constants;
        bool isProfiled = false; ///< Whether Nsight Compute measures this launch. The others only run.
    };

    QByteArray deviceUuid;
    quint64 blockBytes = 0;
    QList<QByteArray> modules; ///< PTX
    QList<Step> steps;
};

QByteArray encodeCudaRun(const CudaRun& run);

/// The worker's option for running executeCudaRun(). It takes the two paths.
inline constexpr auto cudaRunOption = "--cuda-run";

/// Reads an encoded CudaRun from `runPath`, and executes it on the GPU. The block of memory is read from the
/// file `blockPath` first, and written back to it afterwards. Throws Error.
void executeCudaRun(const QString& runPath, const QString& blockPath);

} // namespace kernelscope
