#include "setup/setup_panel.hpp"

#include "cases/catalogue.hpp"
#include "cases/planner.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "setup/timing_form.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {
namespace {

Diagnostic noDeviceTicked() {
    return {"Tick a device."};
}

} // namespace

SetupPanel::SetupPanel(Workspace& workspace, const KernelDocument* kernel)
    : devices_(workspace.devices), kernel_(kernel), forms_{workload_, dispatch_, new TimingForm} {
    setLayout(columnOf({workload_, dispatch_, forms_.back(), BoxPart::gap()}, 0));
    for (const OptionForm* form : forms_) {
        connect(form, &OptionForm::changed, this, &SetupPanel::revalidate);
    }
    connect(&devices_, &DeviceModel::changed, this, [this] {
        dispatch_->setDevices(devices_.ticked());
        revalidate();
    });
    connect(dispatch_, &DispatchEditor::failed, &workspace.commands, &Commands::failed);
    connect(workload_, &WorkloadForm::copyWanted, &workspace, &Workspace::copyWanted);
    if (kernel != nullptr) {
        connect(kernel, &KernelDocument::replaced, this, &SetupPanel::followKernel);
        connect(kernel, &KernelDocument::changed, this, &SetupPanel::revalidate);
    } else {
        connect(dispatch_, &DispatchEditor::variantNamed, this, &SetupPanel::tickVariant);
    }
    revalidate();
}

void SetupPanel::load(const RunOptions& options) {
    const RunOptions complete = withDispatchFileRead(options);
    parseTypedOptions(complete); // Throws for invalid options before any field has changed.
    for (OptionForm* form : forms_) {
        form->load(complete);
    }
    if (kernel_ != nullptr) {
        followKernel();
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
    // The open kernel names a variant only if it is a copy of one. A job file has its own dispatch, so the
    // dispatch editor is hidden for it.
    const bool isJob = kernel_->variant().empty();
    // The tree of cases is hidden for a copy, but its tick decides which parameters have fields.
    tickVariant(kernel_->variant());
    workload_->setSubject(isJob ? WorkloadForm::Subject::JobFile : WorkloadForm::Subject::Copy);
    dispatch_->setVisible(!isJob);
}

void SetupPanel::loadDispatchOf(const Result& row) {
    tickVariant(row.caseName + ':' + row.variant);
    // The comment is a field of the dispatch editor too, so carry over the one that is typed there.
    RunOptions launched = optionsOf(row);
    launched.comment = options().comment;
    dispatch_->load(launched);
}

Dispatch SetupPanel::firstDispatch() const {
    // A sweep has a list of values for each option. Cut the lists to their first value, to get one dispatch.
    Sweep sweep = parseTypedOptions(options());
    const auto truncateToFirst = [](auto&... axes) {
        (axes.resize(std::min<std::size_t>(axes.size(), 1)), ...);
    };
    truncateToFirst(sweep.cases, sweep.types, sweep.grids, sweep.groups, sweep.waves, sweep.items);
    const std::optional<DeviceInfo> device = devices_.firstOpenclDevice();
    // A grid and a work-group size are enough for the picture, even if no device could launch them.
    if (const DispatchSettings fixed = expandDispatches(sweep).front();
        fixed.grid && fixed.group && !dispatchError(fixed)) {
        std::uint64_t deviceWave = 32; // assumed if no device gives its wave size
        if (device && device->waveSize > 0) {
            deviceWave = device->waveSize;
        }
        return {fixed.grid.value_or(Extent()), fixed.group.value_or(Extent()),
                fixed.wave.value_or(deviceWave)};
    }
    if (sweep.jobFile) {
        throw Unsupported("select one of the job's results to see its launch");
    }
    if (!device) {
        throw Unsupported("give a grid and a group, or tick a device");
    }
    // Plan a single job, at the last size that was given or else at a small default.
    if (sweep.sizes.empty()) {
        sweep.sizes = {16 * KiB};
    } else {
        sweep.sizes = {sweep.sizes.back()};
    }
    const auto jobsByDevice = expandSweep(sweep, std::span(&*device, 1));
    Dispatch launched = planWorkload(jobsByDevice.front().jobs.at(0).builtIn(), *device).dispatch;
    // Unless the user set a wave size, draw the hardware's, since that decides which lanes are idle.
    if (sweep.waves.empty() && device->waveSize > 0) {
        launched.wave = device->waveSize;
    }
    return launched;
}

RunOptions SetupPanel::fields() const {
    RunOptions options;
    for (const OptionForm* form : forms_) {
        form->store(options);
    }
    return options;
}

RunOptions SetupPanel::options() const {
    RunOptions options = fields();
    const RunOptions deviceOptions = devices_.options();
    options.devices = deviceOptions.devices;
    options.launchers = deviceOptions.launchers;
    options.workerPaths = deviceOptions.workerPaths;
    if (kernel_ != nullptr) {
        return kernel_->applyTo(options);
    }
    return options;
}

std::optional<Diagnostic> SetupPanel::findStartError() {
    jobCount_ = 0;
    // On the Kernel page, a form can describe the job in place of a job file's text. problem() says why that
    // form's entries do not make a job. It does not cover errors in a job file's text.
    if (kernel_ != nullptr && (!kernel_->isOpen() || kernel_->problem())) {
        return kernel_->problem().value_or(Diagnostic{"Open a kernel."});
    }
    const RunOptions typed = options();
    if (const auto& error = dispatch_->textError(); error && typed.jobFile.empty()) {
        return Diagnostic{"Dispatch: " + *error};
    }
    try {
        Sweep sweep = parseTypedOptions(typed);
        if (typed.cases.empty() && !sweep.jobFile) {
            return Diagnostic{"Tick a case."};
        }
        if (!typed.input.empty() && sweep.sizes.empty()) {
            sweep.sizes = {0}; // a placeholder for the file's length
        }
        // countJobs() throws if there are too many jobs to run. A job file's jobs are not counted, since a
        // search can still tune it when there are too many.
        if (!sweep.jobFile) {
            jobCount_ = countJobs(sweep, devices_.ticked());
        }
    } catch (const InputError& error) {
        return inFieldTerms(error.diagnostic());
    }
    if (typed.devices.empty()) {
        return noDeviceTicked();
    }
    return std::nullopt;
}

bool SetupPanel::needsStartErrorShown() const {
    if (!startError_) {
        return false;
    }
    const bool dispatchEditorShowsIt = dispatch_->hasError() && !dispatch_->isHidden();
    const bool devicePanelShowsIt = devices_.lacksOpencl() && startError_ == noDeviceTicked();
    return !dispatchEditorShowsIt && !devicePanelShowsIt;
}

Diagnostic SetupPanel::inFieldTerms(Diagnostic message) const {
    for (const OptionForm* form : forms_) {
        message = form->inFieldTerms(message);
    }
    return message;
}

void SetupPanel::revalidate() {
    startError_ = findStartError();
    emit changed();
}

} // namespace kernelscope

#include "moc_setup_panel.cpp"
