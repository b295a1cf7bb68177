// kernelscope-worker: the one program that calls OpenCL. It answers requests until its input closes.

#include "channel.hpp"
#include "measure/host_backend.hpp"
#include "measure/runner.hpp"
#include "watchdog.hpp"

#include <QString>
#include <QSysInfo>

namespace kernelscope {
namespace {

/// For the worker's own calls to the driver, which a job's timeout does not govern.
constexpr double setupTimeoutSeconds = 30;

class Worker : private RunObserver {
public:
    explicit Worker(Channel& channel) : channel_(channel), watchdog_(channel) {}

    Reply answer(const request::ListDevices& /*request*/) {
        const ObservedWait wait(*this, "listing the devices");
        std::vector<DeviceInfo> devices = infosOf(Device::all());
        devices.push_back(hostDevice(devices.size()));
        return reply::Devices{devices};
    }

    Reply answer(const request::OpenDevice& request) {
        const ObservedWait wait(*this, "opening the device");
        if (request.isHost) {
            runner_.emplace(std::make_unique<HostBackend>(hostDevice(request.index)));
            return reply::Done{};
        }
        const std::vector<Device> devices = Device::all();
        if (request.index >= devices.size() || devices[request.index].info().name != request.name) {
            throw Error("{} is no longer device {}; list the devices again", request.name, request.index);
        }
        if (const auto reason = devices[request.index].info().unusableReason()) {
            throw Unsupported("{}", *reason);
        }
        runner_.emplace(devices[request.index]);
        return reply::Done{};
    }

    Reply answer(const request::MeasureRates& request) {
        timeoutSeconds_ = setupTimeoutSeconds;
        return reply::Rates{runner().measureRates(request.all, *this)};
    }

    Reply answer(const request::Input& request) {
        const ArrayPiece& piece = request.piece;
        if (piece.first == 0) {
            input_ = std::make_shared<HostArray>(piece.type, piece.totalSize);
        }
        if (!input_ || piece.type != input_->type() || piece.first > input_->size() ||
            piece.view().size() > input_->size() - piece.first) {
            throw ProtocolError("a piece of the input lies outside it");
        }
        std::ranges::copy(piece.view().slice(0, piece.view().size()).bytes,
                          input_->bytes().subspan(piece.first * byteSize(piece.type)).begin());
        return reply::Done{};
    }

    Reply answer(const request::Run& request) {
        Job job = request.job;
        if (request.usesInput) {
            if (!input_ || input_->type() != job.problem.type || input_->size() < job.problem.size) {
                throw ProtocolError("the job's input has not been sent");
            }
            job.problem.data.values = input_;
        }
        timeoutSeconds_ = job.method.timeoutSeconds;
        sentOutput_ = 0;
        return reply::Finished{runner().run(job, *this)};
    }

private:
    Runner& runner() {
        if (!runner_) {
            throw ProtocolError("no device is open");
        }
        return *runner_;
    }

    void planned(const Result& row) override { channel_.send(reply::Planned{row}); }
    void waitBegan(const char* activity) override { watchdog_.watch(activity, timeoutSeconds_); }
    void waitEnded() override { watchdog_.relax(); }

    void outputPiece(ArrayView piece, std::uint64_t totalSize) override {
        channel_.send(reply::Output{ArrayPiece::of(piece, sentOutput_, totalSize)});
        sentOutput_ += piece.size();
    }

    Channel& channel_;
    Watchdog watchdog_;
    std::optional<Runner> runner_;
    std::shared_ptr<HostArray> input_;
    double timeoutSeconds_ = setupTimeoutSeconds;
    std::uint64_t sentOutput_ = 0;
};

void serve(Channel& channel, Worker& worker) {
    try {
        while (const auto request = channel.receive()) {
            channel.send(std::visit([&](const auto& each) { return worker.answer(each); }, *request));
        }
    } catch (const cl::Error& error) {
        channel.send(reply::Fatal{Status::RuntimeError, describe(error)});
    } catch (const Unsupported& error) {
        channel.send(reply::Fatal{Status::Unsupported, error.what()});
    } catch (const std::exception& error) {
        channel.send(reply::Fatal{Status::RuntimeError, error.what()});
    }
}

} // namespace
} // namespace kernelscope

int main() {
    using namespace kernelscope;
    Channel channel;
    channel.send(reply::Hello{.host = QSysInfo::machineHostName().toStdString()});
    Worker worker(channel);
    serve(channel, worker);
    // No destructors: a driver in trouble can hang in them, and the system frees all that they would.
    std::_Exit(EXIT_SUCCESS);
}
