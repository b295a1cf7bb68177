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
    : workspace_(workspace), kernel_(kernel), statusLabel_(plainLabel("stepsVerdict")) {
    statusLabel_->setWordWrap(false);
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
        listBuiltInVariants();
    } else {
        variant_->hide();
        connect(kernel, &KernelDocument::replaced, this, &StepsPanel::forgetRecording);
        connect(kernel, &KernelDocument::changed, this, &StepsPanel::showStatus);
    }

    using enum ActionButton::Look;
    play_ =
        localAction(*this, "stepsPlay", "play_arrow", "Play", [this] { setPlaying(!playTimer_.isActive()); });
    QAction* recordNow =
        localAction(*this, "stepsRecord", "fiber_manual_record", "Record", [this] { record(); });
    QAction* back = localAction(*this, "stepsBack", "skip_previous", "Previous frame", [this] { step(-1); });
    QAction* forward = localAction(*this, "stepsForward", "skip_next", "Next frame", [this] { step(1); });
    QBoxLayout* inputs = rowOf({variant_, {values_, 1}, new ActionButton(recordNow, Outlined)});
    QBoxLayout* playback = rowOf({new ActionButton(back, IconOnly),
                                  new ActionButton(play_, IconOnly),
                                  new ActionButton(forward, IconOnly),
                                  {position_, 1},
                                  statusLabel_},
                                 space::tight);
    setLayout(columnOf({inputs, {canvas_, 1}, playback}, space::tight));

    connect(values_, &QLineEdit::returnPressed, this, &StepsPanel::record);
    connect(variant_, &QComboBox::activated, this, &StepsPanel::record);
    connect(position_, &QSlider::valueChanged, this,
            [this](int index) { canvas_->showFrame(static_cast<std::size_t>(index)); });
    playTimer_.callOnTimeout(this, [this] {
        if (!step(1)) {
            setPlaying(false);
        }
    });
    connect(&player_, &StepPlayer::finished, this, &StepsPanel::showRecording);
}

void StepsPanel::setPlaying(bool plays) {
    if (plays) {
        play_->setText("Pause");
        play_->setIcon(iconNamed("pause"));
        if (position_->value() == position_->maximum()) {
            position_->setValue(0);
        }
        playTimer_.start(std::chrono::milliseconds(900));
    } else {
        play_->setText("Play");
        play_->setIcon(iconNamed("play_arrow"));
        playTimer_.stop();
    }
}

// Lists the variants that call TRACE_ACTIVE(), one of the macros with which a kernel reports its state, and
// that launch one work-group per tile, which is what a `groupsPerUnit` of 0 means. Any other variant can be
// recorded by opening a copy of it, but without trace macros it gets a frame only after each command of the
// job, and none at its barriers.
void StepsPanel::listBuiltInVariants() {
    for (const std::string& name : defaultCaseNames()) {
        for (const Variant& variant : findCase(name).facts().variants) {
            const std::string source = editableSource(name, variant);
            if (source.find("TRACE_ACTIVE()") != std::string::npos &&
                entryFor(variant.defaultShapes, /*device=*/{}).groupsPerUnit == 0) {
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
    showStatus();
}

void StepsPanel::showStatus() {
    const bool isOutdated =
        kernel_ != nullptr && !status_.isEmpty() && kernel_->source().text != recordedText_;
    if (isOutdated) {
        statusLabel_->setText("⚠ Recorded before your latest edit");
    } else {
        statusLabel_->setText(status_);
    }
}

bool StepsPanel::step(int frames) {
    const int before = position_->value();
    position_->setValue(before + frames);
    return position_->value() != before;
}

LessonRun StepsPanel::runToRecord(const DeviceInfo& device) const {
    std::string caseAndVariant = variant_->currentText().toStdString();
    if (kernel_ != nullptr) {
        caseAndVariant = kernel_->variant();
    }
    const std::vector<std::string> names = split(caseAndVariant, ':');
    LessonRun run{.name = "traced", .values = parseTypedValues(values_->text().toStdString())};
    if (kernel_ != nullptr) {
        // These options run the editor's text, with its unsaved edits.
        run.onGpu = kernel_->applyTo({});
    } else {
        run.onGpu = RunOptions{.cases = names.front(), .variants = names.back()};
    }
    // Use small work-groups, so that even a few values span several of them.
    run.onGpu.groups = run.values.size() > 32 ? "16" : "8";
    // Give each work-item the variant's usual number of elements on this device, but at most two.
    const DefaultShape usual =
        entryFor(findCase(names.front()).findVariant(names.back())->defaultShapes, device);
    run.onGpu.items = fmt::to_string(std::min<std::uint64_t>(usual.items, 2));
    // The parameters of histogram (bins, range) and of compact (limit), set to suit small numbers.
    // `usualHint` describes them to the user.
    run.onGpu.parameters = {{"bins", "10"}, {"range", "0:10"}, {"limit", "5"}};
    // A lesson's run has options for GPUs and for all other devices. Here they are the same.
    run.onCpu = run.onGpu;
    return run;
}

void StepsPanel::record() {
    forgetRecording();
    try {
        const auto device = workspace_.devices.firstOpenclDevice();
        if (!device) {
            throw InputError("tick an OpenCL device");
        }
        if (workspace_.isMeasuring()) {
            throw InputError("a run is using the device");
        }
        if (kernel_ != nullptr) {
            recordedText_ = kernel_->source().text;
        }
        const LessonRun run = runToRecord(*device);
        canvas_->setFrames({}, "Recording…");
        // The player runs only lesson steps, so wrap the run in one. Its index does not matter, and it needs
        // no host baseline.
        player_.play({.display = Display::Frames, .runs = {run}}, 0, *device, {});
        emit workspace_.statusChanged("Recording…");
    } catch (const InputError& error) {
        canvas_->setFrames({}, QString("It cannot be recorded: ") + error.what());
    }
}

void StepsPanel::showRecording() {
    const StepOutcome& outcome = player_.outcome();
    const Result* row = outcome.firstRow();
    std::string whyNoFrames = outcome.problem;
    if (row != nullptr) {
        whyNoFrames = row->message;
    }
    constexpr qsizetype longestHint = 600;
    canvas_->setFrames(outcome.frames, qt(whyNoFrames).left(longestHint));
    position_->setRange(0, std::max(static_cast<int>(outcome.frames.size()) - 1, 0));
    if (row != nullptr) {
        status_ = statusSymbol(row->status) + ' ' + qt(statusWords(*row));
        showStatus();
        statusLabel_->setToolTip(plainToolTip(qt(row->message)));
    }
    emit workspace_.statusChanged("Recorded");
}

} // namespace kernelscope
