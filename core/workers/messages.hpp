#pragma once

#include "model/kernel_signature.hpp"
#include "model/pass.hpp"
#include "model/result.hpp"

#include <QByteArray>

#include <variant>
#include <vector>

namespace kernelscope {

/// Raise it with any change to the messages or to their encoding.
inline constexpr std::uint64_t protocolVersion = 4;

/// Part of an array, which travels in pieces so that neither side holds it twice.
struct ArrayPiece {
    ElementType type = ElementType::U8;
    std::uint64_t totalSize = 0;
    std::uint64_t first = 0;
    QByteArray bytes;

    static ArrayPiece of(ArrayView piece, std::uint64_t first, std::uint64_t totalSize);
    [[nodiscard]] ArrayView view() const;
};

/// The places of a job's arrays, which travel apart from it.
inline std::vector<std::shared_ptr<const HostArray>*> arraysOf(Job& job) {
    if (job.isBuiltIn()) {
        return {&job.builtIn().problem.data.values};
    }
    std::vector<std::shared_ptr<const HostArray>*> arrays;
    for (ArgumentArrays& argument : job.user().arrays) {
        arrays.insert(arrays.end(), {&argument.values, &argument.expected});
    }
    return arrays;
}

namespace request {

/// The registered OpenCL drivers. None is loaded.
struct ListDrivers {};

struct ListDevices {
    std::vector<std::string> skippedDrivers;
};

/// Must come before the requests below.
struct OpenDevice {
    std::uint64_t index = 0;
    std::string name; ///< Guards against a list that has changed since.
    bool isHost = false;
    std::vector<std::string> skippedDrivers;

    static OpenDevice of(const DeviceInfo& device) {
        return {device.index, device.name, device.isHost, device.skippedDrivers};
    }
};

/// All the rates of a summary.
struct Survey {};

/// The user's values for the jobs that follow.
struct Input {
    std::uint64_t slot = 0; ///< Position in arraysOf().
    ArrayPiece piece;
};

struct Run {
    Job job;                           ///< Its arrays do not travel.
    std::vector<std::uint64_t> inputs; ///< The slots that it uses.
    /// Measure the rates that every run needs in place of the job, unless the job is refused anyway.
    bool wantsRatesFirst = false;
};

/// Builds a source, and runs nothing.
struct ListKernels {
    std::string source;
    std::string options;
};

/// Makes this worker a relay: it starts a worker for each new connection, and passes the bytes on.
struct Relay {
    std::uint64_t connection = 0;
    QByteArray bytes;
    bool hangsUp = false;
};

} // namespace request

namespace reply {

/// The first message. Its encoding never changes.
struct Hello {
    std::uint64_t version = protocolVersion;
    std::string host;
};

/// Sent every second, so that a worker that froze can be told from one with a long job.
struct Heartbeat {};

/// A request was carried out, and has nothing to report.
struct Done {};

struct Drivers {
    std::vector<std::string> names;
};

struct Devices {
    std::vector<DeviceInfo> devices;
    std::vector<std::string> warnings;
};

struct Rates {
    DeviceRates rates;
};

struct Planned {
    Result row;
};

struct Output {
    ArrayPiece piece;
};

struct Finished {
    Result row;
};

/// What a kernel printed in its first launch.
struct Printed {
    std::string text;
};

/// It follows what its command printed.
struct Traced {
    Pass pass;
};

/// The job file has a mistake that every one of its jobs would meet.
struct Rejected {
    Diagnostic mistake;
};

struct Kernels {
    std::vector<KernelSignature> kernels;
    std::string problem; ///< The build log, if there are none.
};

struct Relayed {
    std::uint64_t connection = 0;
    QByteArray bytes;
};

struct ConnectionEnded {
    std::uint64_t connection = 0;
    Status status = Status::Crashed;
    std::string cause;
};

/// The worker gives up, and exits.
struct Fatal {
    Status status = Status::RuntimeError;
    std::string message;
};

} // namespace reply

using Request = std::variant<request::ListDevices, request::OpenDevice, request::Survey, request::Input,
                             request::Run, request::ListKernels, request::ListDrivers, request::Relay>;
using Reply =
    std::variant<reply::Hello, reply::Heartbeat, reply::Done, reply::Devices, reply::Rates, reply::Planned,
                 reply::Output, reply::Finished, reply::Fatal, reply::Printed, reply::Rejected,
                 reply::Kernels, reply::Traced, reply::Drivers, reply::Relayed, reply::ConnectionEnded>;

/// Makes one visitor for std::visit from several lambdas.
template <typename... Handlers>
struct Overloaded : Handlers... {
    using Handlers::operator()...;
};

template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

} // namespace kernelscope
