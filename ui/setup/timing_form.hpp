#pragma once

#include "setup/option_form.hpp"

#include <QCheckBox>

namespace kernelscope {

/// The fields that say how jobs are timed. All of them are in a fold, which starts closed.
class TimingForm : public OptionForm {
public:
    TimingForm();

    void load(const RunOptions& options) override;
    void store(RunOptions& options) const override;

private:
    [[nodiscard]] bool usesFoldedFields() const override;

    QCheckBox* copyBack_ = new QCheckBox("Count reading the result back");
    /// Whether the variant `auto` may use the winners that the user has saved from earlier searches.
    QCheckBox* usesTunings_ = new QCheckBox("Let auto use kept tunings");
};

} // namespace kernelscope
