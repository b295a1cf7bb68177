#include "portrait/device_surveyor.hpp"

namespace kernelscope {
namespace {

constexpr std::array transferMembers{std::pair(Measure::Upload, &DeviceRates::uploadGbPerS),
                                     std::pair(Measure::Download, &DeviceRates::downloadGbPerS),
                                     std::pair(Measure::PinnedUpload, &DeviceRates::pinnedUploadGbPerS),
                                     std::pair(Measure::PinnedDownload, &DeviceRates::pinnedDownloadGbPerS)};

std::optional<double> valueAtLargestSize(const DevicePortrait& portrait, Measure measure) {
    const auto last = std::ranges::find(portrait.rbegin(), portrait.rend(), measure, &PortraitPoint::measure);
    if (last == portrait.rend()) {
        return std::nullopt;
    }
    return last->value;
}

/// Fills in the rates that are points of the portrait.
void takeLimitsFrom(const DevicePortrait& portrait, DeviceRates& rates) {
    rates.readGbPerS = valueAtLargestSize(portrait, Measure::Bandwidth);
    rates.gflops = valueOf(portrait, Measure::Rate, nameOf(ElementType::F32));
    for (const auto& [measure, member] : transferMembers) {
        rates.*member = valueAtLargestSize(portrait, measure);
    }
}

} // namespace

std::string surveyCommandOf(const RunOptions& options, SurveyScope scope) {
    std::string command = toCommandLine(options.onlyDevices(), "summary");
    if (scope == SurveyScope::Full) {
        command += " --full";
    }
    return command;
}

void DeviceSurveyor::start(const std::vector<DeviceInfo>& devices, SurveyScope scope, std::string command) {
    waiting_.assign(devices.begin(), devices.end());
    scope_ = scope;
    command_ = std::move(command);
    // Keeps each remote machine's login or allocation open until the whole survey has ended.
    machinesHold_ = Machine::takeOver(devices);
    surveyNextDevice();
}

void DeviceSurveyor::cancel() {
    if (isRunning()) {
        waiting_.clear();
        surveyNextDevice();
    }
}

void DeviceSurveyor::surveyNextDevice() {
    worker_.reset();
    survey_.reset();
    if (waiting_.empty()) {
        machinesHold_.reset();
        emit finished();
        return;
    }
    worker().ask(query::Survey{}, [this](const reply::Rates& measured) {
        const DeviceInfo& device = waiting_.front();
        survey_ = std::make_unique<Survey>(Survey{RunRecord::of(device, command_), {device, scope_}});
        survey_->summary.host = worker().host();
        survey_->summary.rates = measured.rates;
        if (!device.isHost) {
            std::ranges::copy(transferSizes(device, scope_), std::back_inserter(survey_->transferSizes));
        }
        survey_->stepCount = survey_->remainingSteps();
        takeNextStep();
    });
    emit progressed(/*done=*/0, /*total=*/0, "the copy rate");
}

WorkerClient& DeviceSurveyor::worker() {
    if (!worker_) {
        const DeviceInfo& device = waiting_.front();
        worker_.emplace(device.route, [this](const WorkerLoss& loss) { handleLoss(loss); })
            .ask(query::OpenDevice::of(device));
    }
    return worker_.value();
}

void DeviceSurveyor::takeNextStep() {
    if (!survey_->probes.isFinished()) {
        worker().ask(query::Run{survey_->probes.nextJob()}, [this](const reply::Finished& finished) {
            // After an error, the worker's context may be unusable, or its memory overwritten.
            if (isFailure(finished.row.status)) {
                worker_.reset();
            }
            survey_->probes.digest(finished.row);
            takeNextStep();
        });
        announce(survey_->probes.nextPoint().label());
    } else if (!survey_->transferSizes.empty()) {
        const std::uint64_t bytes = survey_->transferSizes.front();
        worker().ask(query::Transfer{bytes}, [this](const reply::Rates& measured) {
            addTransfers(measured.rates);
            takeNextStep();
        });
        announce("transfers of " + formatBytes(bytes));
    } else {
        finishDevice();
    }
}

void DeviceSurveyor::announce(const std::string& activity) {
    emit progressed(survey_->stepCount - survey_->remainingSteps(), survey_->stepCount, activity);
}

void DeviceSurveyor::addTransfers(const DeviceRates& rates, const WorkerLoss& loss) {
    const std::string bytes = fmt::to_string(survey_->transferSizes.front());
    survey_->transferSizes.pop_front();
    for (const auto& [measure, member] : transferMembers) {
        survey_->transfers.push_back({measure, bytes, rates.*member, loss.status, loss.cause});
    }
}

void DeviceSurveyor::handleLoss(const WorkerLoss& loss) {
    if (!survey_ || loss.isCutOff) {
        emit failed(Diagnostic::of("{} could not be measured: {}", waiting_.front().label(), loss.cause));
        waiting_.pop_front();
        surveyNextDevice();
        return;
    }
    if (survey_->probes.isFinished()) {
        addTransfers(/*rates=*/{}, loss);
    } else {
        Result row;
        row.fail(loss.status, loss.cause);
        survey_->probes.digest(row);
    }
    worker_.reset();
    takeNextStep();
}

void DeviceSurveyor::finishDevice() {
    DevicePortrait points = survey_->probes.points();
    std::ranges::sort(survey_->transfers, {},
                      [](const PortraitPoint& point) { return std::pair(point.measure, point.bytes()); });
    points.insert(points.end(), survey_->transfers.begin(), survey_->transfers.end());
    RunRecord summary = std::move(survey_->summary);
    takeLimitsFrom(points, summary.rates);
    const auto failure = std::ranges::find_if(points, isFailure, &PortraitPoint::status);
    if (failure != points.end()) {
        emit failed(Diagnostic::of("on {}, the probe for {} failed: {}", waiting_.front().label(),
                                   failure->label(), failure->message));
    }
    if (scope_ == SurveyScope::Full) {
        summary.portrait = std::move(points);
    }
    waiting_.pop_front();
    emit surveyed(std::make_shared<RunRecord>(std::move(summary)));
    surveyNextDevice();
}

} // namespace kernelscope

#include "moc_device_surveyor.cpp"
