#include "lessons/steps_panel.hpp"

#include "cases/catalogue.hpp"
#include "plan/kernel_source.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QBoxLayout>
#include <QToolButton>

namespace kernelscope {
namespace {

constexpr auto usualHint =
    "Press Record. The kernel runs on the ticked device, and tells what it does at each barrier.\n\n"
    "Compact keeps the values below 5, and histogram counts those from 0 to 9.";

} // namespace

StepsPanel::StepsPanel(const KernelDocument& kernel) : kernel_(kernel), verdict_(plainLabel("stepsVerdict")) {
    auto* recordButton = new QPushButton("Record");
    auto* back = new QToolButton;
    auto* forward = new QToolButton;
    back->setArrowType(Qt::LeftArrow);
    forward->setArrowType(Qt::RightArrow);
    play_->setCheckable(true);
    verdict_->setWordWrap(false);
    values_->setToolTip("8 to 64 whole numbers");
    position_->setPageStep(1);
    position_->setMaximum(0);
    canvas_->setFrames({}, usualHint);
    for (const auto& [widget, name] : {std::pair<QWidget*, QString>(variant_, "Variant"),
                                       {values_, "Values"},
                                       {recordButton, "Record"},
                                       {back, "Back"},
                                       {forward, "Forward"},
                                       {play_, "Play"},
                                       {position_, "Frame"},
                                       {canvas_, "Memory"}}) {
        widget->setObjectName("steps" + name);
        widget->setAccessibleName(name);
    }
    addChoices();

    auto* layout = new QVBoxLayout(this);
    const auto addRow = [&](const QWidgetList& widgets, QWidget* wide) {
        auto* row = new QHBoxLayout;
        for (QWidget* widget : widgets) {
            row->addWidget(widget, widget == wide ? 1 : 0);
        }
        layout->addLayout(row);
    };
    layout->setContentsMargins(0, 3, 0, 0);
    layout->setSpacing(3);
    addRow({variant_, values_, recordButton}, values_);
    layout->addWidget(canvas_, 1);
    addRow({back, play_, forward, position_, verdict_}, position_);

    connect(recordButton, &QPushButton::clicked, this, &StepsPanel::record);
    connect(values_, &QLineEdit::returnPressed, this, &StepsPanel::record);
    connect(variant_, &QComboBox::activated, this, &StepsPanel::record);
    connect(back, &QToolButton::clicked, this, [this] { step(-1); });
    connect(forward, &QToolButton::clicked, this, [this] { step(1); });
    connect(position_, &QSlider::valueChanged, this,
            [this](int index) { canvas_->showFrame(static_cast<std::size_t>(index)); });
    connect(play_, &QPushButton::toggled, this, [this](bool plays) {
        play_->setText(plays ? "Pause" : "Play");
        position_->setValue(plays && position_->value() == position_->maximum() ? 0 : position_->value());
        plays ? playing_.start(std::chrono::milliseconds(900)) : playing_.stop();
    });
    playing_.callOnTimeout(this, [this] { play_->setChecked(step(1)); });
    connect(&player_, &StepPlayer::finished, this, &StepsPanel::showRecording);
    connect(&kernel, &KernelDocument::replaced, this, &StepsPanel::followKernel);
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

void StepsPanel::followKernel() {
    variant_->setEnabled(kernel_.variant().empty());
    if (!kernel_.variant().empty()) {
        const QString name = qt(kernel_.variant());
        variant_->addItems(variant_->findText(name) < 0 ? QStringList(name) : QStringList());
        variant_->setCurrentText(name);
    }
}

bool StepsPanel::step(int frames) {
    const int before = position_->value();
    position_->setValue(before + frames);
    return position_->value() != before;
}

void StepsPanel::record() {
    play_->setChecked(false);
    position_->setRange(0, 0);
    verdict_->clear();
    try {
        if (!device_) {
            throw InputError("tick an OpenCL device");
        }
        const std::vector<std::string> names = split(variant_->currentText().toStdString(), ':');
        LessonRun run{.name = "traced", .values = parseTypedValues(values_->text().toStdString())};
        run.onGpu = kernel_.variant().empty() ? RunOptions{.cases = names.front(), .variants = names.back()}
                                              : kernel_.applyTo({});
        // Use small work-groups, so that even a few values span several of them.
        run.onGpu.groups = fmt::to_string(run.values.size() > 32 ? 16 : 8);
        const DefaultShape own =
            entryFor(findCase(names.front()).findVariant(names.back())->defaultShapes, *device_);
        run.onGpu.items = fmt::to_string(std::min<std::uint64_t>(own.items, 2));
        run.onGpu.parameters = {{"bins", "10"}, {"range", "0:10"}, {"limit", "5"}};
        run.onCpu = run.onGpu;
        canvas_->setFrames({}, "Recording…");
        player_.play({.display = Display::Frames, .runs = {run}}, 0, *device_, {});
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
        verdict_->setText(statusSymbol(row->status) + ' ' + qt(nameOf(row->status)));
        verdict_->setToolTip(plainToolTip(qt(row->message)));
    }
    emit recorded();
}

} // namespace kernelscope

#include "moc_steps_panel.cpp"
