#include "workers/builders.hpp"

namespace kernelscope {

std::size_t Builders::countFor(const DeviceInfo& device, const UserWorkload& workload,
                               std::optional<std::size_t> asked) {
    // Builders would take cores away from the kernel that is being timed.
    if (device.usesHostCores()) {
        return 0;
    }
    if (asked) {
        return *asked;
    }
    // An integrated GPU shares its memory and its power with the cores that would build.
    if (device.sharesHostMemory) {
        return 0;
    }
    // Each builder creates a context, which takes about 520 MiB of an H100 and less of smaller GPUs. The
    // contexts and the job's buffers together may fill a third of the device's memory.
    constexpr std::uint64_t contextBytes = 512 * MiB;
    std::uint64_t spareBytes = device.memoryBytes / 3;
    for (const UserBuffer& buffer : workload.buffers) {
        spareBytes -= std::min(spareBytes, buffer.bytes());
    }
    // One core is left for the measuring worker.
    return std::min(device.hostCores - 1, spareBytes / contextBytes);
}

void Builders::startUpTo(const DeviceInfo& device, std::size_t count) {
    while (!hasFailedToOpenDevice_ && builders_.size() < count) {
        startBuilder(device);
    }
}

void Builders::startBuilder(const DeviceInfo& device) {
    Builder& builder = builders_.emplace_back();
    builder.worker = std::make_unique<WorkerClient>(
        device.route, [this, &builder](const WorkerLoss& loss) { handleLoss(builder, loss); });
    query::OpenDevice open = query::OpenDevice::of(device);
    open.createsContext = true;
    builder.worker->ask(open, [this, &builder](const reply::Done& /*done*/) {
        builder.isOpening = false;
        advance();
    });
}

void Builders::reduceTo(std::size_t count) {
    while (builders_.size() > count) {
        finishBuild(builders_.back(), /*log=*/"");
        builders_.pop_back();
    }
}

void Builders::dismiss() {
    builders_.clear();
    tasks_.clear();
    start_ = nullptr;
    hasFailedToOpenDevice_ = false;
}

void Builders::offer(std::vector<Job> jobs) {
    for (Job& job : jobs) {
        Parameters parameters = job.user().point.parameters;
        if (std::ranges::count(tasks_, parameters, &Task::parameters) == 0) {
            tasks_.push_back({std::move(parameters), std::move(job)});
        }
    }
    advance();
}

void Builders::await(const Job& job, std::function<void(std::string)> start) {
    // The jobs that were offered before this one will not run any more, so their tasks are dropped. If this
    // job was not offered, all tasks are dropped.
    if (job.isBuiltIn()) {
        tasks_.clear();
    } else {
        const auto awaited = std::ranges::find(tasks_, job.user().point.parameters, &Task::parameters);
        tasks_.erase(tasks_.begin(), awaited);
    }
    start_ = std::move(start);
    advance();
}

void Builders::finishBuild(Builder& builder, const std::string& log) {
    for (Task& task : tasks_) {
        // The task may have been dropped while it was being built, and then none matches.
        if (task.parameters == builder.building) {
            task.log = log;
        }
    }
    builder.building.reset();
}

void Builders::handleLoss(Builder& builder, const WorkerLoss& loss) {
    if (loss.isCutOff) {
        emit cutOff(loss.status, loss.cause);
        return;
    }
    if (builder.isOpening) {
        hasFailedToOpenDevice_ = true;
    }
    finishBuild(builder, /*log=*/"");
    builders_.remove_if([&](const Builder& each) { return &each == &builder; });
    advance();
}

void Builders::assignTasks() {
    for (Task& task : tasks_) {
        const auto idle = std::ranges::find_if(builders_, &Builder::isIdle);
        if (!task.job || idle == builders_.end()) {
            continue;
        }
        idle->building = task.parameters;
        idle->worker->ask(query::BuildAhead{std::move(*task.job)}, [this, idle](const reply::Built& built) {
            finishBuild(*idle, built.log);
            advance();
        });
        task.job.reset();
    }
}

bool Builders::mayStartAwaitedJob() const {
    // await() has put the awaited job's task first, and a task gets its log when its build ends.
    const bool isBuilt = !tasks_.empty() && tasks_.front().log;
    if (isBuilt) {
        return std::ranges::none_of(builders_, &Builder::isOpening);
    }
    // Either the job's build is still running, or no builder has the job. Both waits end when all are idle.
    return std::ranges::all_of(builders_, &Builder::isIdle);
}

void Builders::advance() {
    assignTasks();
    if (!start_ || !mayStartAwaitedJob()) {
        return;
    }
    std::string log;
    if (!tasks_.empty()) {
        log = tasks_.front().log.value_or("");
        tasks_.pop_front();
    }
    // The callback may await the next job, which sets `start_` again.
    const auto start = std::exchange(start_, nullptr);
    start(std::move(log));
}

} // namespace kernelscope

#include "moc_builders.cpp"
