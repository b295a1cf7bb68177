#pragma once

#include "model/route.hpp"

#include <QDialog>

namespace kernelscope {

/// Asks for a launcher and a worker's path, and offers the recent ones. It does not connect by itself.
/// The two together are a Route: the way to start a worker on a machine.
class MachineDialog : public QDialog {
    Q_OBJECT

public:
    /// The dialog opens with `suggestion` filled in. If that is this machine, it offers the most recent route
    /// instead.
    MachineDialog(const Route& suggestion, QWidget* parent);

signals:
    void chosen(const kernelscope::Route& route);
};

} // namespace kernelscope
