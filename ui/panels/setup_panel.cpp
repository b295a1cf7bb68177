#include "panels/setup_panel.hpp"

#include "cases/catalogue.hpp"
#include "cases/planner.hpp"
#include "panels/timing_form.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "style/plain_text.hpp"
#include "style/tone_label.hpp"

#include <QScrollArea>

namespace kernelscope {
namespace {

constexpr int dispatchTab = 1;

Diagnostic noDeviceTicked() {
    return {"Tick a device."};
}

} // namespace

SetupPanel::SetupPanel(const KernelDocument& kernel)
    : kernel_(kernel), forms_{workload_, dispatch_, new TimingForm},
      obstacle_(new ToneLabel("obstacle", Tone::Bad)), jobCount_(plainLabel("jobCount")) {
    constexpr std::array titles{"Workload", "Dispatch", "Timing"};
    tabs_->setObjectName("setupTabs");
    for (std::size_t index = 0; index < forms_.size(); ++index) {
        auto* page = new QScrollArea;
        page->setWidget(forms_.at(index));
        page->setWidgetResizable(true);
        page->setFrameShape(QFrame::NoFrame);
        tabs_->addTab(page, titles.at(index));
        connect(forms_.at(index), &OptionForm::changed, this, &SetupPanel::review);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 0, 0, 0);
    layout->addWidget(devices_);
    QLabel* notice = plainLabel("subject");
    notice->setText(
        "This setup is for the kernel in the editor. Close that to go back to the built-in cases.");
    notice->hide();
    connect(&kernel, &KernelDocument::replaced, notice,
            [this, notice] { notice->setVisible(kernel_.isOpen()); });
    layout->addWidget(notice);
    layout->addWidget(tabs_, 1);
    layout->addWidget(obstacle_);
    layout->addWidget(jobCount_);

    connect(devices_, &DevicePanel::changed, this, [this] {
        dispatch_->setDevices(devices_->ticked());
        review();
    });
    connect(&kernel, &KernelDocument::replaced, this, &SetupPanel::followKernel);
    connect(&kernel, &KernelDocument::changed, this, &SetupPanel::review);
    connect(dispatch_, &DispatchEditor::variantNamed, this, &SetupPanel::tickVariant);
    connect(tabs_, &QTabWidget::currentChanged, this, &SetupPanel::review);
}

void SetupPanel::showDispatch() const {
    tabs_->setCurrentIndex(dispatchTab);
}

void SetupPanel::load(const RunOptions& options) {
    const RunOptions complete = withDispatchFileRead(options);
    parseTypedOptions(complete);
    for (OptionForm* form : forms_) {
        form->load(complete);
    }
}

void SetupPanel::tickVariant(const std::string& caseAndVariant) {
    if (const std::vector<std::string> cases = casesWithVariant(caseAndVariant); !cases.empty()) {
        RunOptions ticked;
        workload_->store(ticked);
        ticked.cases = fmt::to_string(fmt::join(cases, ","));
        ticked.variants = caseAndVariant;
        workload_->load(ticked);
    }
}

void SetupPanel::followKernel() {
    const bool isJob = kernel_.isOpen() && kernel_.variant().empty();
    tickVariant(kernel_.variant());
    workload_->setSubject(!kernel_.isOpen() ? WorkloadForm::Subject::Cases
                          : isJob           ? WorkloadForm::Subject::JobFile
                                            : WorkloadForm::Subject::Copy);
    tabs_->setTabEnabled(dispatchTab, !isJob);
}

void SetupPanel::loadDispatchOf(const Result& row) {
    tickVariant(row.caseName + ':' + row.variant);
    RunOptions launched = optionsOf(row);
    launched.comment = options().comment;
    dispatch_->load(launched);
    showDispatch();
}

void SetupPanel::useInput(const QString& path) {
    findChild<QLineEdit*>("input")->setText(path);
    tabs_->setCurrentIndex(0);
}

Dispatch SetupPanel::firstDispatch() const {
    Sweep sweep = parseTypedOptions(options());
    const auto cut = [](auto&... axes) { (axes.resize(std::min<std::size_t>(axes.size(), 1)), ...); };
    cut(sweep.cases, sweep.types, sweep.grids, sweep.groups, sweep.waves, sweep.items);
    const std::optional<DeviceInfo> device = devices_->firstOpenclDevice();
    // A grid and a work-group size are enough for the picture, even if no device could launch them.
    if (const DispatchRequest fixed = expandDispatches(sweep).front();
        fixed.grid && fixed.group && !dispatchError(fixed)) {
        const std::uint64_t own = device && device->waveSize > 0 ? device->waveSize : 32;
        return {fixed.grid.value_or(Extent()), fixed.group.value_or(Extent()), fixed.wave.value_or(own)};
    }
    if (!device || sweep.jobFile) {
        throw Unsupported("{}", sweep.jobFile ? "select one of the job's results to see its launch"
                                              : "give a grid and a group, or tick a device");
    }
    sweep.sizes = {sweep.sizes.empty() ? 16 * KiB : sweep.sizes.back()};
    Dispatch launched =
        planWorkload(expandSweep(sweep, std::span(&*device, 1)).front().jobs.at(0).builtIn(), *device)
            .dispatch;
    // Unless the user set a wave size, draw the hardware's, since that decides which lanes are idle.
    launched.wave = sweep.waves.empty() && device->waveSize > 0 ? device->waveSize : launched.wave;
    return launched;
}

std::uint64_t SetupPanel::jobCount() const {
    const RunOptions typed = options();
    Sweep sweep = parseTypedOptions(typed);
    if (!typed.input.empty() && sweep.sizes.empty()) {
        sweep.sizes = {0}; // a placeholder for the file's length
    }
    return typed.cases.empty() && !sweep.jobFile ? 0 : countJobs(sweep, devices_->ticked());
}

RunOptions SetupPanel::options() const {
    RunOptions options = devices_->options();
    for (const OptionForm* form : forms_) {
        form->store(options);
    }
    return kernel_.applyTo(options);
}

std::optional<Diagnostic> SetupPanel::obstacle() const {
    const RunOptions typed = options();
    if (kernel_.problem()) {
        return kernel_.problem();
    }
    if (const auto& error = dispatch_->textError(); error && typed.jobFile.empty()) {
        return Diagnostic{"Dispatch: " + *error};
    }
    try {
        std::ignore = jobCount();
    } catch (const InputError& error) {
        return inFieldTerms(error.diagnostic());
    }
    if (typed.cases.empty() && typed.jobFile.empty()) {
        return Diagnostic{"Tick a case."};
    }
    return typed.devices.empty() ? std::optional(noDeviceTicked()) : std::nullopt;
}

Diagnostic SetupPanel::inFieldTerms(Diagnostic message) const {
    for (const OptionForm* form : forms_) {
        message = form->inFieldTerms(message);
    }
    return message;
}

void SetupPanel::review() {
    const std::optional<Diagnostic> found = obstacle();
    const QString text = found ? qt(found->describe()) : "";
    obstacle_->setText("✕ " + text);
    // Do not repeat an error that the dispatch editor or the device panel already shows.
    const bool isSaidAbove = (tabs_->currentIndex() == dispatchTab && dispatch_->hasError()) ||
                             (devices_->lacksOpencl() && found == noDeviceTicked());
    const std::uint64_t jobs = text.isEmpty() ? jobCount() : 0;
    jobCount_->setText(counted(jobs, "job") + " to run");
    jobCount_->setVisible(jobs > 0);
    obstacle_->setVisible(!text.isEmpty() && !isSaidAbove);

    // Mark the tab while a dispatch is set, since a forgotten one would silently affect every result.
    RunOptions typed;
    dispatch_->store(typed);
    typed.comment.clear();
    tabs_->setTabText(dispatchTab, typed == RunOptions() ? "Dispatch" : "Dispatch ●");
    emit changed();
}

} // namespace kernelscope

#include "moc_setup_panel.cpp"
