#include "kernel/output_dialog.hpp"

#include "models/background.hpp"
#include "style/dialogs.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QHeaderView>
#include <QPainter>
#include <QTableView>

namespace kernelscope {
namespace {

/// Draws a picture as large as it fits. A small one gets sharp pixels, since each is one value.
class FittedPicture : public QWidget {
public:
    explicit FittedPicture(QImage image) : image_(std::move(image)) {}

private:
    void paintEvent(QPaintEvent* /*event*/) override {
        QRect target({}, image_.size().scaled(size(), Qt::KeepAspectRatio));
        target.moveCenter(rect().center());
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform, target.width() < image_.width());
        painter.drawImage(target, image_);
    }

    QImage image_;
};

} // namespace

OutputDialog::OutputDialog(std::shared_ptr<const HostArray> values, const std::vector<std::uint64_t>& shape,
                           const QString& title, QWidget* parent)
    : QDialog(parent), model_(new OutputModel(std::move(values), shape, this)) {
    setObjectName("outputDialog");
    setWindowTitle("Output");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(1060, 560);
    auto* table = new QTableView;
    table->setObjectName("outputValues");
    table->setAccessibleName("Values");
    table->horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance("-0.000000000") +
                                                     space::normal);
    table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + space::tight);
    table->setModel(model_);
    QBoxLayout* views = rowOf({{table, 3}});
    if (QImage picture = model_->picture(); !picture.isNull()) {
        hasPicture_ = true;
        views->addWidget(new FittedPicture(std::move(picture)), 2);
    }
    if (model_->isCutOff()) {
        status_->setText(qt(fmt::format("The table ends after {} rows or columns. Saving gives every value.",
                                        withThousands(OutputModel::mostLines))));
    }
    TextLabel* subject = heading(title);
    subject->setWordWrap(true);
    auto* save = new ActionButton(localAction(*this, "saveOutput", "save", "Save…", [this] { askAndSave(); }),
                                  ActionButton::Look::Primary);
    QBoxLayout* column = columnOf(
        {subject, remark(model_->summary(), "outputSummary"), {views, 1}, rowOf({{status_, 1}, save})});
    column->setContentsMargins(space::wide, space::wide, space::wide, space::wide);
    setLayout(column);
}

void OutputDialog::askAndSave() {
    QString filters = "NumPy array (*.npy);;Text, for spreadsheets (*.csv)";
    if (hasPicture_) {
        filters += ";;Picture (*.png)";
    }
    const QString path = askForSavePath(*this, "Save the output", "output.npy", filters);
    if (path.isEmpty()) {
        return;
    }
    status_->setTone(Tone::Neutral);
    status_->setText("Saving…");
    // Another thread writes the file. It gets its own model, since this dialog may be closed meanwhile.
    const auto write = [path, values = model_->values(), shape = model_->shape()] {
        OutputModel(values, shape, /*parent=*/nullptr).save(path);
        return true;
    };
    inBackground(
        this, write, [this, path](bool /*isWritten*/) { status_->setText("Saved " + path); },
        [this](const Diagnostic& error) {
            status_->setTone(Tone::Bad);
            status_->setText(qt(error.describe()));
        });
}

} // namespace kernelscope
