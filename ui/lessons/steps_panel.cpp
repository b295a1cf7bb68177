#include "lessons/steps_panel.hpp"

#include "cases/catalogue.hpp"
#include "plan/kernel_source.hpp"
#include "style/icons.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "style/words.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {
namespace {

constexpr auto usualHint =
    "Press Record. The kernel runs on the ticked device, and tells what it does at each barrier.\n\n"
    "Compact keeps the values below 5, and histogram counts those from 0 to 9.";

} // namespace

StepsPanel::StepsPanel(Workspace& workspace, const KernelDocument* kernel)
    : workspace_(workspace), kernel_(kernel), verdict_(plainLabel("stepsVerdict")) {
    verdict_->setWordWrap(false);
    values_->setToolTip("8 to 64 whole numbers");
    position_->setPageStep(1);
    position_->setMaximum(0);
    canvas_->setFrames({}, usualHint);
    for (const auto& [widget, name] : {std::pair<QWidget*, QString>(variant_, "Variant"),
                                       {values_, "Values"},
                                       {position_, "Frame"},
                                       {canvas_, "Memory"}}) {
        widget->setObjectName("steps" + name);
        widget->setAccessibleName(name);
    }
    if (kernel == nullptr) {
        addChoices();
    } else {
        variant_->hide();
        connect(kernel, &KernelDocument::replaced, this, &StepsPanel::forgetRecording);
        connect(kernel, &KernelDocument::changed, this, &StepsPanel::showVerdict);
    }

    using enum ActionButton::Look;
    play_ =
        localAction(*this, "stepsPlay", "play_arrow", "Play", [this] { setPlaying(!playing_.isActive()); });
    setLayout(columnOf({rowOf({variant_,
                               {values_, 1},
                               new ActionButton(localAction(*this, "stepsRecord", "fiber_manual_record",
                                                            "Record", [this] { record(); }),
                                                Outlined)}),
                        {canvas_, 1},
                        rowOf({new ActionButton(localAction(*this, "stepsBack", "skip_previous",
                                                            "Previous frame", [this] { step(-1); }),
                                                IconOnly),
                               new ActionButton(play_, IconOnly),
                               new ActionButton(localAction(*this, "stepsForward", "skip_next", "Next frame",
                                                            [this] { step(1); }),
                                                IconOnly),
                               {position_, 1},
                               verdict_},
                              space::tight)},
                       space::tight));

    connect(values_, &QLineEdit::returnPressed, this, &StepsPanel::record);
    connect(variant_, &QComboBox::activated, this, &StepsPanel::record);
    connect(position_, &QSlider::valueChanged, this,
            [this](int index) { canvas_->showFrame(static_cast<std::size_t>(index)); });
    playing_.callOnTimeout(this, [this] {
        if (!step(1)) {
            setPlaying(false);
        }
    });
    connect(&player_, &StepPlayer::finished, this, &StepsPanel::showRecording);
}

void StepsPanel::setPlaying(bool plays) {
    play_->setText(plays ? "Pause" : "Play");
    play_->setIcon(iconNamed(plays ? "pause" : "play_arrow"));
    position_->setValue(plays && position_->value() == position_->maximum() ? 0 : position_->value());
    plays ? playing_.start(std::chrono::milliseconds(900)) : playing_.stop();
}

// Lists the variants that call TRACE_ACTIVE() and launch one work-group per tile. Any other variant can be
// recorded by opening a copy of it, but without trace macros it shows only its passes.
void StepsPanel::addChoices() {
    for (const std::string& name : defaultCaseNames()) {
        for (const Variant& variant : findCase(name).facts().variants) {
            const std::string source = editableSource(name, variant);
            if (source.find("TRACE_ACTIVE()") != std::string::npos &&
                entryFor(variant.defaultShapes, {}).groupsPerUnit == 0) {
                variant_->addItem(qt(name + ':' + variant.name));
            }
        }
    }
    variant_->setCurrentIndex(variant_->findText("reduce:sequential"));
}

void StepsPanel::forgetRecording() {
    player_.cancel();
    setPlaying(false);
    position_->setRange(0, 0);
    canvas_->setFrames({}, usualHint);
    status_.clear();
    showVerdict();
}

void StepsPanel::showVerdict() {
    const bool isOutdated =
        kernel_ != nullptr && !status_.isEmpty() && kernel_->source().text != recordedText_;
    verdict_->setText(isOutdated ? "⚠ Recorded before your latest edit" : status_);
}

bool StepsPanel::step(int frames) {
    const int before = position_->value();
    position_->setValue(before + frames);
    return position_->value() != before;
}

void StepsPanel::record() {
    forgetRecording();
    try {
        const auto device = workspace_.devices.firstOpenclDevice();
        if (!device || workspace_.isMeasuring()) {
            throw InputError("{}", device ? "a run is using the device" : "tick an OpenCL device");
        }
        const std::vector<std::string> names =
            split(kernel_ != nullptr ? kernel_->variant() : variant_->currentText().toStdString(), ':');
        recordedText_ = kernel_ != nullptr ? kernel_->source().text : "";
        LessonRun run{.name = "traced", .values = parseTypedValues(values_->text().toStdString())};
        run.onGpu = kernel_ == nullptr ? RunOptions{.cases = names.front(), .variants = names.back()}
                                       : kernel_->applyTo({});
        // Use small work-groups, so that even a few values span several of them.
        run.onGpu.groups = fmt::to_string(run.values.size() > 32 ? 16 : 8);
        const DefaultShape own =
            entryFor(findCase(names.front()).findVariant(names.back())->defaultShapes, *device);
        run.onGpu.items = fmt::to_string(std::min<std::uint64_t>(own.items, 2));
        run.onGpu.parameters = {{"bins", "10"}, {"range", "0:10"}, {"limit", "5"}};
        run.onCpu = run.onGpu;
        canvas_->setFrames({}, "Recording…");
        player_.play({.display = Display::Frames, .runs = {run}}, 0, *device, {});
        emit workspace_.statusChanged("Recording…");
    } catch (const InputError& error) {
        canvas_->setFrames({}, QString("It cannot be recorded: ") + error.what());
    }
}

void StepsPanel::showRecording() {
    const StepOutcome& outcome = player_.outcome();
    const Result* row = outcome.firstRow();
    canvas_->setFrames(outcome.frames, qt(row != nullptr ? row->message : outcome.problem).left(600));
    position_->setRange(0, std::max(static_cast<int>(outcome.frames.size()) - 1, 0));
    if (row != nullptr) {
        status_ = statusSymbol(row->status) + ' ' + qt(statusWords(*row));
        showVerdict();
        verdict_->setToolTip(plainToolTip(qt(row->message)));
    }
    emit workspace_.statusChanged("Recorded");
}

} // namespace kernelscope
