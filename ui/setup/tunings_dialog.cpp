#include "setup/tunings_dialog.hpp"

#include "search/tunings_file.hpp"
#include "style/plain_text.hpp"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QPushButton>

namespace kernelscope {

TuningsDialog::TuningsDialog(QWidget* parent) : QDialog(parent), note_(plainLabel("tuningsNote")) {
    setWindowTitle("Kept tunings");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(760, 280);
    list_->setObjectName("keptTunings");
    list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    list_->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* forget = buttons->addButton("Forget", QDialogButtonBox::ActionRole);
    forget->setObjectName("forget");
    forget->setEnabled(false);

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(note_);
    layout->addWidget(list_);
    layout->addWidget(buttons);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(list_, &QListWidget::itemSelectionChanged, this,
            [this, forget] { forget->setEnabled(!list_->selectedItems().empty()); });
    connect(forget, &QPushButton::clicked, this, [this] {
        std::vector<KeptTuning> chosen;
        for (const QListWidgetItem* item : list_->selectedItems()) {
            chosen.push_back(tunings_.at(static_cast<std::size_t>(list_->row(item))));
        }
        forgetAndList(chosen);
    });
    forgetAndList(/*forgotten=*/{});
}

void TuningsDialog::forgetAndList(const std::vector<KeptTuning>& forgotten) {
    try {
        if (!forgotten.empty()) {
            forgetTunings(forgotten);
        }
        tunings_ = readTunings();
        if (tunings_.empty()) {
            note_->setText("No tuning is kept. Press Tune, and then Keep for auto.");
        } else {
            note_->setText("auto uses each of these for sizes within a factor of two, unless you fix a "
                           "variant or a dispatch.");
        }
    } catch (const InputError& error) {
        note_->setText(error.what());
    }
    list_->clear();
    for (const KeptTuning& tuning : tunings_) {
        list_->addItem(qt(tuning.describe()));
    }
}

} // namespace kernelscope

#include "moc_tunings_dialog.cpp"
