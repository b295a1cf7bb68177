#include "workers/builders.hpp"

namespace kernelscope {

std::size_t Builders::countFor(const DeviceInfo& device, const UserWorkload& workload,
                               std::optional<std::size_t> wish) {
    if (device.usesHostCores()) {
        return 0;
    }
    // An integrated GPU shares its memory and its power with the cores that would build.
    if (wish || device.sharesHostMemory) {
        return wish.value_or(0);
    }
    // A context takes about 520 MiB of an H100, and less of smaller GPUs.
    constexpr std::uint64_t contextBytes = 512 * MiB;
    std::uint64_t spareBytes = device.memoryBytes / 3;
    for (const UserBuffer& buffer : workload.buffers) {
        spareBytes -= std::min(spareBytes, buffer.bytes());
    }
    return std::min(device.hostCores - 1, spareBytes / contextBytes);
}

void Builders::hire(const DeviceInfo& device, std::size_t count) {
    while (!isShutOut_ && builders_.size() < count) {
        Builder& builder = builders_.emplace_back(Builder{WorkerProcess::start(device.route)});
        connect(builder.worker.get(), &WorkerProcess::replied, this, [this, &builder](const Reply& reply) {
            if (const auto* built = std::get_if<reply::Built>(&reply)) {
                finish(builder, built->log);
            }
            builder.isOpening = builder.isOpening && !std::holds_alternative<reply::Done>(reply);
            advance();
        });
        connect(builder.worker.get(), &WorkerProcess::lost, this,
                [this, &builder](Status status, const std::string& cause) {
                    builder.worker->isCutOff() ? emit cutOff(status, cause) : lose(builder);
                });
        request::OpenDevice open = request::OpenDevice::of(device);
        open.createsContext = true;
        builder.worker->send(open);
    }
}

void Builders::keepAtMost(std::size_t count) {
    for (; builders_.size() > count; builders_.pop_back()) {
        finish(builders_.back(), "");
    }
}

void Builders::dismiss() {
    builders_.clear();
    tasks_.clear();
    start_ = nullptr;
    isShutOut_ = false;
}

void Builders::offer(std::vector<Job> jobs) {
    for (Job& job : jobs) {
        if (Parameters parameters = job.user().point.parameters;
            std::ranges::count(tasks_, parameters, &Task::parameters) == 0) {
            tasks_.push_back({std::move(parameters), std::move(job)});
        }
    }
    advance();
}

void Builders::await(const Job& job, std::function<void(std::string)> start) {
    tasks_.erase(tasks_.begin(),
                 job.isBuiltIn() ? tasks_.end()
                                 : std::ranges::find(tasks_, job.user().point.parameters, &Task::parameters));
    start_ = std::move(start);
    advance();
}

void Builders::finish(Builder& builder, const std::string& log) {
    const std::optional<Parameters> built = std::exchange(builder.building, std::nullopt);
    for (Task& task : tasks_) {
        if (task.parameters == built) {
            task.log = log;
        }
    }
}

void Builders::lose(Builder& builder) {
    isShutOut_ = isShutOut_ || builder.isOpening;
    finish(builder, "");
    builders_.remove_if([&](const Builder& each) { return &each == &builder; });
    advance();
}

void Builders::advance() {
    const auto isIdle = [](const Builder& builder) { return !builder.isOpening && !builder.building; };
    for (Task& task : tasks_) {
        if (const auto idle = std::ranges::find_if(builders_, isIdle); task.job && idle != builders_.end()) {
            idle->building = task.parameters;
            idle->worker->send(request::BuildAhead{std::move(*task.job)});
            task.job.reset();
        }
    }
    const bool isBuilt = !tasks_.empty() && tasks_.front().log;
    if (start_ && (isBuilt ? std::ranges::none_of(builders_, &Builder::isOpening)
                           : std::ranges::all_of(builders_, isIdle))) {
        std::string log;
        if (!tasks_.empty()) {
            log = tasks_.front().log.value_or("");
            tasks_.pop_front();
        }
        std::exchange(start_, nullptr)(std::move(log));
    }
}

} // namespace kernelscope

#include "moc_builders.cpp"
