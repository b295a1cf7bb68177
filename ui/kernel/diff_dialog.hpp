#pragma once

#include "kernel/edit_history.hpp"
#include "widgets/output_box.hpp"

#include <QComboBox>
#include <QDialog>

namespace kernelscope {

/// Shows what differs between two texts of a kernel, in its source and in its job. Two lists choose them. The
/// dialog deletes itself when it is closed.
class DiffDialog : public QDialog {
public:
    struct Version {
        QString name;
        KernelText text;
    };

    /// `from` and `to` are the positions of the versions that are chosen at first.
    DiffDialog(std::vector<Version> versions, int from, int to, QWidget* parent);

private:
    void showDiff();

    std::vector<Version> versions_;
    QComboBox* from_ = new QComboBox;
    QComboBox* to_ = new QComboBox;
    QPlainTextEdit* diff_ = outputBox("Differences");
};

} // namespace kernelscope
