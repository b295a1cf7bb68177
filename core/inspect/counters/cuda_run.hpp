#pragma once

#include <QByteArray>
#include <QList>

#include <array>

namespace kernelscope {

/// One run of a job, as CUDA is to make it. The worker hands it to a process of its own, since Nsight Compute
/// watches a whole process. All buffers lie in one block of memory, and a position is an offset into that.
struct CudaRun {
    struct Argument {
        QByteArray value; ///< Empty for a pointer into the block.
        quint64 position = 0;
    };

    /// Bytes of the block that go into the module's constant array.
    struct Constants {
        quint64 position = 0;
        quint64 bytes = 0;
        quint64 target = 0;
    };

    struct Step {
        QByteArray kernel; ///< If it is empty, the step only clears memory.
        quint64 clearPosition = 0;
        quint64 clearBytes = 0;

        qint64 module = 0;
        std::array<quint32, 3> groups{};
        std::array<quint32, 3> group{};
        quint32 localBytes = 0;
        QList<Argument> arguments;
        QList<Constants> constants;
        bool isProfiled = false;
    };

    QByteArray deviceUuid;
    quint64 blockBytes = 0;
    QList<QByteArray> modules; ///< PTX
    QList<Step> steps;
};

QByteArray encodeCudaRun(const CudaRun& run);

/// The worker's option for running makeCudaRun(). It takes the two paths.
inline constexpr auto cudaRunOption = "--cuda-run";

/// Reads an encoded run from one file, and makes it on the block in the other. Throws Error.
void makeCudaRun(const QString& runPath, const QString& blockPath);

} // namespace kernelscope
