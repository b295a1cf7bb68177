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
    void outputReceived(const kernelscope::ArrayPiece& piece);
    void printed(const std::string& text);
    void passEnded(const kernelscope::Pass& pass);
    void warned(const std::string& warning);
    void lostMachine(const std::string& host, std::size_t jobsLeft);
};

} // namespace kernelscope
