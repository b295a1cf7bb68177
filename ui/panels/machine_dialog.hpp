#pragma once

#include "model/route.hpp"

#include <QDialog>

namespace kernelscope {

/// Asks for a launcher and a worker's path. It offers the last ones again, and starts nothing by itself.
class MachineDialog : public QDialog {
    Q_OBJECT

public:
    explicit MachineDialog(QWidget* parent);

signals:
    void chosen(const kernelscope::Route& route);
};

} // namespace kernelscope
