#pragma once

#include "models/output_model.hpp"
#include "style/text_label.hpp"

#include <QDialog>

namespace kernelscope {

/// Shows a kernel's first output as numbers and, if it has two axes, as a picture. It can save it. The dialog
/// deletes itself when it is closed.
class OutputDialog : public QDialog {
public:
    OutputDialog(std::shared_ptr<const HostArray> values, const std::vector<std::uint64_t>& shape,
                 const QString& title, QWidget* parent);

private:
    void askAndSave();

    OutputModel* model_;
    bool hasPicture_ = false;
    TextLabel* status_ = remark({}, "outputStatus");
};

} // namespace kernelscope
