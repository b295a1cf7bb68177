#pragma once

#include "base/overloaded.hpp"
#include "model/kernel_signature.hpp"
#include "model/pass.hpp"
#include "model/result.hpp"

#include <QByteArray>

#include <variant>
#include <vector>

namespace kernelscope {

/// Increment this whenever the messages or their encoding change.
inline constexpr std::uint64_t protocolVersion = 13;

/// Part of an array. Arrays are sent in pieces so that neither side needs a second full copy.
struct ArrayPiece {
    ElementType type = ElementType::U8;
    std::uint64_t totalSize = 0; ///< The number of elements in the whole array.
    std::uint64_t first = 0;     ///< The index of the piece's first element.
    QByteArray bytes;

    static ArrayPiece of(ArrayView piece, std::uint64_t first, std::uint64_t totalSize);
    [[nodiscard]] ArrayView view() const;
};

/// The workloads of the job and of its baseline, leaving out those of built-in cases.
std::vector<UserWorkload*> userWorkloadsOf(Job& job);

/// Returns pointers to a job's array members, in an order that the parent and the worker agree on. An array's
/// position in this list is called its slot. The arrays are sent separately from the job.
std::vector<std::shared_ptr<const HostArray>*> arraysOf(Job& job);

/// What a worker sends to its parent.
namespace reply {

/// The first message. Its encoding never changes.
struct Hello {
    std::uint64_t version = protocolVersion;
    std::string host;
};

/// Sent every second, to distinguish a frozen worker from one that is running a long job.
struct Heartbeat {};

/// A query was carried out, and has nothing to report.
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

/// The row of the job that is about to be built, so that the parent has a row even if the build hangs.
struct Planned {
    Result row;
};

/// A piece of the first output of a job that has `returnsOutput` set.
struct Output {
    ArrayPiece piece;
};

/// A piece of a buffer's contents after a validated run, which the parent passes to the job's verify
/// function.
struct ToVerify {
    std::uint64_t buffer = 0; ///< Position in the workload's buffers.
    ArrayPiece piece;
    StartState state; ///< Identifies the validated run.
};

struct Finished {
    Result row;
};

/// What a kernel printed in its first launch.
struct Printed {
    std::string text;
};

/// The global memory after one command of a traced job, or before the first. It is sent after what that
/// command has Printed.
struct Traced {
    Pass pass;
};

/// The job file has an error that would fail every one of its jobs.
struct Rejected {
    Diagnostic mistake;
};

/// The answer to BuildAhead. If the build failed, the log is empty, and the worker that later runs the job
/// reports the failure.
struct Built {
    std::string log;
};

struct Kernels {
    std::vector<KernelSignature> kernels;
    std::string problem; ///< The build log, if no kernels were found.
};

/// From a relay: bytes that the worker behind one of its connections has sent.
struct Relayed {
    std::uint64_t connection = 0;
    QByteArray bytes;
};

/// From a relay: the worker behind one of its connections has ended.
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

/// What the parent sends to a worker. If a query always ends with the same kind of reply, its `Answer` names
/// that kind, for WorkerClient::ask().
namespace query {

/// Lists the registered OpenCL drivers without loading them.
struct ListDrivers {
    using Answer = reply::Drivers;
};

struct ListDevices {
    using Answer = reply::Devices;

    std::vector<std::string> skippedDrivers;
};

/// Must be sent before Survey, Transfer, Input, Run, BuildAhead and ListKernels.
struct OpenDevice {
    using Answer = reply::Done;

    std::uint64_t index = 0;
    std::string name; ///< Detects a device list that has changed since `index` was chosen.
    bool isHost = false;
    std::vector<std::string> skippedDrivers;
    bool createsContext = false; ///< Otherwise the first query that needs a context creates it.

    static OpenDevice of(const DeviceInfo& device) {
        return {device.index, device.name, device.isHost, device.skippedDrivers};
    }
};

/// Measures the copy rate and the launch times.
struct Survey {
    using Answer = reply::Rates;
};

/// Measures the rates of uploading and downloading this many bytes.
struct Transfer {
    using Answer = reply::Rates;

    std::uint64_t bytes = 0;
};

/// A piece of the user's data, for the jobs that follow.
struct Input {
    using Answer = reply::Done;

    std::uint64_t slot = 0; ///< Position in arraysOf().
    ArrayPiece piece;
};

/// Runs one job. The last reply is Finished or Rejected, or Rates if the worker has measured those instead.
struct Run {
    /// The reply to a built-in case without `wantsRatesFirst`, which is all that a WorkerClient may run.
    using Answer = reply::Finished;

    Job job;                           ///< Its arrays are sent beforehand, as Input queries.
    std::vector<std::uint64_t> inputs; ///< The Input slots that the job uses.
    /// If set, the worker measures the device's basic rates instead of running the job, unless it would
    /// refuse the job anyway. The parent then sends the job again.
    bool wantsRatesFirst = false;
};

/// Builds what a user's job will need, so that the driver's cache has it for another worker. It runs nothing.
struct BuildAhead {
    using Answer = reply::Built;

    Job job;
};

/// Builds a source to learn the signatures of its kernels. It runs nothing.
struct ListKernels {
    using Answer = reply::Kernels;

    std::string source;
    std::string options;
    IncludeFiles includes;
    double timeoutSeconds = Method().timeoutSeconds;
};

/// Makes this worker a relay: it starts a worker for each new connection, and passes the bytes on.
struct Relay {
    std::uint64_t connection = 0;
    QByteArray bytes;
    bool hangsUp = false; ///< Ends the connection's worker.
};

} // namespace query

// A message's position in its variant identifies it. Hello stays first, so that any version can read it.
using Query =
    std::variant<query::ListDevices, query::OpenDevice, query::Survey, query::Input, query::Run,
                 query::ListKernels, query::ListDrivers, query::Relay, query::BuildAhead, query::Transfer>;
using Reply = std::variant<reply::Hello, reply::Heartbeat, reply::Done, reply::Devices, reply::Rates,
                           reply::Planned, reply::Output, reply::Finished, reply::Fatal, reply::Printed,
                           reply::Rejected, reply::Kernels, reply::Traced, reply::Drivers, reply::Relayed,
                           reply::ConnectionEnded, reply::ToVerify, reply::Built>;

} // namespace kernelscope
