#include "setup/timing_form.hpp"

#include "style/text_label.hpp"

namespace kernelscope {

TimingForm::TimingForm() {
    startFold("Timing");
    addChoice("Cache", &RunOptions::cache, {"cold", "warm"});
    // The last argument is the placeholder, which says what applies while the field is empty.
    addText("Samples", &RunOptions::samples, "until steady");
    addText("Duration", &RunOptions::duration, "or these seconds");
    addText("Rounds", &RunOptions::rounds, "1; 10 to compare runs");
    addText("Timeout", &RunOptions::timeout, "30 seconds");
    copyBack_->setObjectName("copy-back");
    form().addRow(copyBack_);
    connect(copyBack_, &QCheckBox::toggled, this, &OptionForm::changed);

    usesTunings_->setObjectName("tunings");
    usesTunings_->setChecked(true);
    form().addRow(usesTunings_);
    connect(usesTunings_, &QCheckBox::toggled, this, &OptionForm::changed);

    QLabel* method = remark(
        "A sample is the device's own time from the start of a variant's first command to the end of its "
        "last. Builds and transfers are left out.\n\nWith a cold cache, each sample starts with none of its "
        "data in the cache. With a warm one, small sizes can beat the copy ceiling.");
    form().addRow(method);
}

bool TimingForm::usesFoldedFields() const {
    return OptionForm::usesFoldedFields() || copyBack_->isChecked() || !usesTunings_->isChecked();
}

void TimingForm::load(const RunOptions& options) {
    OptionForm::load(options);
    copyBack_->setChecked(options.copyBack);
    usesTunings_->setChecked(!options.ignoresTunings);
}

void TimingForm::store(RunOptions& options) const {
    OptionForm::store(options);
    options.copyBack = copyBack_->isChecked();
    options.ignoresTunings = !usesTunings_->isChecked();
}

} // namespace kernelscope
