#pragma once

#include "model/result.hpp"
#include "workers/messages.hpp"

#include <QObject>

namespace kernelscope {

/// Signals about running jobs, from any machine. JobQueue inherits them, and its MachineQueues emit them on
/// its behalf.
class JobEvents : public QObject {
    Q_OBJECT

signals:
    void jobStarted(const kernelscope::Result& row);
    /// A piece of the output of a job that has `returnsOutput` set.
    void outputReceived(const kernelscope::ArrayPiece& piece);
    /// What a kernel or a job's Python function has printed.
    void printed(const std::string& text);
    /// A traced job has finished a command. `pass` holds its global memory at that point.
    void passEnded(const kernelscope::Pass& pass);
    void warned(const std::string& warning);
    /// The link to `host` has ended, so its remaining `jobsLeft` jobs will get no rows.
    void lostMachine(const std::string& host, std::size_t jobsLeft);
};

} // namespace kernelscope
