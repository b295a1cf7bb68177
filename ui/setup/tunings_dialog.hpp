#pragma once

#include "search/kept_tuning.hpp"

#include <QDialog>
#include <QLabel>
#include <QListWidget>

namespace kernelscope {

/// Lists the kept tunings, and lets the user delete them. A kept tuning is a variant and a dispatch that the
/// user has saved for a device, and that the variant `auto` then runs.
class TuningsDialog : public QDialog {
    Q_OBJECT

public:
    explicit TuningsDialog(QWidget* parent);

private:
    /// Deletes these kept tunings, if there are any, and then reads and lists the remaining ones.
    void forgetAndList(const std::vector<KeptTuning>& forgotten);

    std::vector<KeptTuning> tunings_;
    QListWidget* list_ = new QListWidget;
    QLabel* note_;
};

} // namespace kernelscope
