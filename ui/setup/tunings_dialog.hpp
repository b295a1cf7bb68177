#pragma once

#include "search/kept_tuning.hpp"

#include <QDialog>
#include <QLabel>
#include <QListWidget>

namespace kernelscope {

/// Lists the tunings that `auto` uses, and forgets them.
class TuningsDialog : public QDialog {
    Q_OBJECT

public:
    explicit TuningsDialog(QWidget* parent);

private:
    void forgetAndList(const std::vector<KeptTuning>& forgotten);

    std::vector<KeptTuning> tunings_;
    QListWidget* list_ = new QListWidget;
    QLabel* note_;
};

} // namespace kernelscope
