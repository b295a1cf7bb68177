#include "workflows/override_workflow.hpp"

#include "base/includes.hpp"
#include "formats/files.hpp"
#include "formats/source_file.hpp"
#include "jobs/user_plan.hpp"
#include "model/device_selection.hpp"
#include "recording/control/capture_folder.hpp"
#include "recording/control/captured_code.hpp"
#include "recording/control/job_order.hpp"
#include "runs/sweep_builder.hpp"

#include <QDir>
#include <QRegularExpression>

namespace kernelscope {
namespace {

bool isJobText(const std::string& text) {
    static const QRegularExpression launches(R"(^\s*\[\[\s*launches\s*\]\])",
                                             QRegularExpression::MultilineOption);
    return QString::fromStdString(text).contains(launches);
}

/// Turns captured jobs into orders. It lists the devices only once, and only if there is such a job. It
/// throws Unsupported for a job that does not build or pass.
class JobPreparer {
public:
    JobPreparer(const DeviceChooser& listDevices, const CampaignRunner& runToEnd)
        : listDevices_(listDevices), runToEnd_(runToEnd) {}

    OverrideOrder orderFor(RunOptions options, bool isUnchecked) {
        options.samples = fmt::to_string(1); // Only the status is used.
        const Sweep sweep = buildSweep(options);
        const std::optional<JobOrigin>& origin = sweep.jobFile->origin;
        if (!origin) {
            throw InputError("{} has no table [captured], which says what program it belongs in. Capture the "
                             "launch again, "
                             "and make your edit there. Or else name its source in an overrides file",
                             options.jobFile);
        }
        const DeviceInfo device = deviceFor(*origin);
        for (const JobAxis& parameter : sweep.jobFile->parameters) {
            if (parameter.values.size() > 1) {
                throw InputError("{} has several values for {}; choose one value with --set {}={}, or leave "
                                 "only one in the job",
                                 options.jobFile, parameter.name, parameter.name, parameter.values.front());
            }
        }
        if (countJobs(sweep, std::span(&device, 1)) > 1) {
            throw InputError("{} stands for several jobs; give one group, and one value of each size",
                             options.jobFile);
        }
        const std::vector<Batch> batches = expandSweep(sweep, std::span(&device, 1));
        const Job& job = batches.front().jobs.front();
        if (!isUnchecked) {
            const Result row = runToEnd_(std::make_shared<FixedCampaign>(batches));
            if (!isMeasured(row.status)) {
                throw Unsupported("{} does not pass: {}: {}", options.jobFile, nameOf(row.status),
                                  row.message);
            }
        }
        OverrideOrder order = inFile(options.jobFile, [&] {
            return orderOfJob(*origin, job.user(), signatureOf(job, device), device);
        });
        order.isUnchecked = isUnchecked;
        return order;
    }

private:
    /// The device of the capture, or on another machine the best one there.
    DeviceInfo deviceFor(const JobOrigin& origin) {
        if (devices_.empty()) {
            devices_ = listDevices_();
        }
        if (const DeviceInfo* device = findRecordedDevice(origin.device, devices_)) {
            return *device;
        }
        return bestDevice(devices_, [](const DeviceInfo& device) { return !device.isHost; });
    }

    static KernelSignature signatureOf(const Job& job, const DeviceInfo& device) {
        const LaunchPlan plan = planWorkload(job.user(), device);
        return signatureOfKernel(
            job.user().launches.front().kernel.text,
            {plan.source, job.user().program->buildOptions, plan.includes, job.method.timeoutSeconds},
            device);
    }

    const DeviceChooser& listDevices_;
    const CampaignRunner& runToEnd_;
    std::vector<DeviceInfo> devices_;
};

/// An entry whose source lies beside a capture of its kernel is an edit of that capture. It then stands for
/// the captured job, with the entry's source and any group.
OverrideOrder orderOfEntry(const Override& entry, const OverrideSettings& settings, JobPreparer& jobs) {
    const std::string jobPath = pathBeside(entry.source, captureStemOf(entry.launches.kernel) + ".toml");
    if (entry.source.empty() || !QFile::exists(QString::fromStdString(jobPath)) ||
        !isJobText(readTextFile(jobPath, maxSourceBytes))) {
        return orderOf(entry);
    }
    JobFile job = readJobFile({jobPath}, {});
    if (!job.origin) {
        // It is a capture without [captured], or a job of the user's own, so all that it can give is its
        // headers.
        return orderOf(entry, takeIncludeFolders(job.options.text, pathBeside(jobPath, ".")));
    }
    OverrideOrder order = jobs.orderFor({.groups = formatExtent(entry.group),
                                         .timeout = settings.options.timeout,
                                         .source = entry.source,
                                         .jobFile = jobPath},
                                        entry.isUnchecked);
    // A job with a grid of its own is only for the captured grid, whatever the entry says.
    if (!order.launches.grid) {
        order.launches.grid = entry.launches.grid;
    } else if (entry.launches.grid && entry.launches.grid != order.launches.grid) {
        throw InputError("the entry for {} has another grid than the capture, whose edit changes the grid",
                         entry.launches.kernel);
    }
    if (entry.launches.sourceHash != 0 && (entry.launches.sourceHash != order.launches.sourceHash ||
                                           entry.launches.optionsHash != order.launches.optionsHash)) {
        throw InputError("the entry for {} names another program than the capture beside its source",
                         entry.launches.kernel);
    }
    order.launches.device = entry.launches.device;
    return order;
}

} // namespace

PreparedOverrides prepareOverrides(const OverrideSettings& settings, const DeviceChooser& listDevices,
                                   const CampaignRunner& runToEnd) {
    const RunOptions& options = settings.options;
    JobPreparer jobs(listDevices, runToEnd);
    if (isJobText(readTextFile(options.jobFile, maxSourceBytes))) {
        try {
            return {.orders = {jobs.orderFor(options, settings.isUnchecked)}};
        } catch (const Unsupported& error) {
            throw Error("the program was not run, because {}", error.what());
        }
    }
    if (!options.assignments.empty() || !options.groups.empty() || !options.tolerance.empty()) {
        throw InputError("--set, --group and --tolerance go with a captured job, and {} is an overrides file",
                         options.jobFile);
    }
    PreparedOverrides prepared;
    for (Override& entry : readOverrides(options.jobFile)) {
        entry.isUnchecked = entry.isUnchecked || settings.isUnchecked;
        try {
            prepared.orders.push_back(orderOfEntry(entry, settings, jobs));
        } catch (const Unsupported& error) {
            prepared.refusals.push_back(
                fmt::format("{} ran unchanged, because {}", entry.launches.describe(), error.what()));
        }
    }
    return prepared;
}

OverrideGains measureOverrides(const std::vector<std::string>& program,
                               const std::vector<OverrideOrder>& orders) {
    ScratchFolder folder(QDir::tempPath());
    folder.removeEvenIfKilled(); // It gets the program's output.
    const ProgramComparison comparison(ProgramStart{program}, folder.path());
    OverrideGains gains{comparison.kernelGains(orders)};
    if (std::ranges::any_of(gains.kernels, &ProgramComparison::KernelGain::wasCarriedOut)) {
        gains.wall = comparison.wallGain(orders);
    }
    return gains;
}

} // namespace kernelscope
