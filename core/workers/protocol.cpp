#include "workers/protocol.hpp"

#include "formats/result_columns.hpp"

#include <QDataStream>
#include <QIODevice>
#include <QtEndian>

#include <cmath>

namespace kernelscope {
namespace {

constexpr std::uint32_t maxFrameBytes = 128 * MiB; // a row with maxSamples fits
constexpr qsizetype lengthBytes = sizeof(std::uint32_t);

// Each type lists its fields once, for writing and for reading alike.
// clang-format off
void fields(auto& io, SourceLine& v) { io(v.file, v.line); }
void fields(auto& io, Diagnostic& v) { io(v.text, v.place, v.option, v.mentionedOptions); }
void fields(auto& io, Parameter& v) { io(v.name, v.value); }
void fields(auto& io, AutomaticChoices& v) { io(v.variant, v.grid, v.group, v.wave, v.items); }
void fields(auto& io, UnsteadyRatios& v) { io(v.percentOfCopy, v.hostSpeedup, v.gain); }
void fields(auto& io, PairedTimes& v) { io(v.candidateUs, v.baselineUs); }
void fields(auto& io, PairedRunLength& v) { io(v.seconds, v.precision); }
void fields(auto& io, Baseline& v) { io(v.workload, v.isOnHost, v.goesFirst, v.length); }
void fields(auto& io, Extent& v) { io(v.x, v.y, v.z); }
void fields(auto& io, DispatchSettings& v) { io(v.grid, v.group, v.wave, v.items); }
void fields(auto& io, DataSource& v) { io(v.kind, v.seed, v.fileName, v.digest); }
void fields(auto& io, TunedChoice& v) { io(v.variant, v.dispatch, v.note); }
void fields(auto& io, Span& v) { io(v.name, v.startUs, v.durationUs); }
void fields(auto& io, Timing& v) { io(v.samplesUs, v.launches); }
void fields(auto& io, KernelFacts& v) { io(v.name, v.localBytes, v.privateBytes, v.registers); }
void fields(auto& io, Build& v) { io(v.source, v.options, v.log, v.ptx, v.kernels, v.userSource); }
void fields(auto& io, request::ListDevices& v) { io(v.skippedDrivers); }
void fields(auto& io, reply::Drivers& v) { io(v.names); }
void fields(auto& io, Problem& v) { io(v.caseName, v.type, v.size, v.data, v.parameters); }
void fields(auto& io, IncludeFiles& v) { io(v.texts, v.folders); }
void fields(auto& io, SourceFile& v) { io(v.fileName, v.text); }
void fields(auto& io, CustomSource& v) { io(v.fileName, v.text, v.includes, v.before); }
void fields(auto& io, ArrayPiece& v) { io(v.type, v.totalSize, v.first, v.bytes); }
void fields(auto& io, request::OpenDevice& v) { io(v.index, v.name, v.isHost, v.skippedDrivers, v.createsContext); }
void fields(auto& io, request::Input& v) { io(v.slot, v.piece); }
void fields(auto& io, request::Run& v) { io(v.job, v.inputs, v.wantsRatesFirst); }
void fields(auto& io, request::BuildAhead& v) { io(v.job); }
void fields(auto& io, reply::Built& v) { io(v.log); }
void fields(auto& io, reply::Hello& v) { io(v.version, v.host); }
void fields(auto& io, reply::Devices& v) { io(v.devices, v.warnings); }
void fields(auto& io, reply::Rates& v) { io(v.rates); }
void fields(auto& io, reply::Planned& v) { io(v.row); }
void fields(auto& io, reply::Output& v) { io(v.piece); }
void fields(auto& io, reply::ToVerify& v) { io(v.buffer, v.piece, v.state); }
void fields(auto& io, StartState& v) { io(v.inputs, v.garbage); }
void fields(auto& io, RecordField& v) { io(v.name, v.type, v.offset); }
void fields(auto& io, RecordLayout& v) { io(v.bytes, v.fields); }
void fields(auto& io, UserLoop& v) { io(v.firstLaunch, v.launchCount, v.flag, v.mostRounds); }
void fields(auto& io, reply::Finished& v) { io(v.row); }
void fields(auto& io, reply::Fatal& v) { io(v.status, v.message); }
void fields(auto& io, LocatedText& v) { io(v.text, v.line); }
void fields(auto& io, Tolerance& v) { io(v.relative, v.absolute); }
void fields(auto& io, Interval& v) { io(v.low, v.high); }
void fields(auto& io, Filling& v) { io(v.kind, v.range, v.seedOffset); }
void fields(auto& io, ImageFormat& v) { io(v.channels, v.isNormalised); }
void fields(auto& io, PythonFunction& v) { io(v.file, v.name, v.line); }
void fields(auto& io, BufferUse& v) { io(v.buffer, v.offset); }
void fields(auto& io, Numbers& v) { io(v.values, v.type); }
void fields(auto& io, ValueBytes& v) { io(v.bytes); }
void fields(auto& io, LocalElements& v) { io(v.count, v.type); }
void fields(auto& io, Sampler& v) { io(v.addressing, v.isLinear, v.isNormalised); }
void fields(auto& io, UserArgument& v) { io(v.value, v.line); }
void fields(auto& io, ReferenceLaunch& v) { io(v.launch, v.parameters, v.hasOwnGrid, v.usedParameters); }
void fields(auto& io, JobPoint& v) { io(v.sizes, v.parameters, v.group); }
void fields(auto& io, TypeFacts& v) { io(v.element, v.width, v.bytes, v.fields); }
void fields(auto& io, Job& v) { io(v.workload, v.purpose, v.method, v.comment, v.returnsOutput, v.lineOptions, v.baseline); }
void fields(auto& io, LineOptions& v) { io(v.wave, v.followsValues, v.keepsReport); }
void fields(auto& io, MemoryRequest::Lane& v) { io(v.number, v.address); }
void fields(auto& io, MemoryRequest& v) { io(v.space, v.width, v.lanes); }
void fields(auto& io, Stall& v) { io(v.reason, v.samples); }
void fields(auto& io, LocalWrite& v) { io(v.round, v.item, v.element, v.value, v.sources, v.place); }
void fields(auto& io, CostedLaunch& v) { io(v.kernel, v.repeats, v.groups, v.groupSize, v.seenGroups, v.counters); }
void fields(auto& io, request::ListKernels& v) { io(v.source, v.options, v.includes); }
void fields(auto& io, reply::Printed& v) { io(v.text); }
void fields(auto& io, reply::Rejected& v) { io(v.mistake); }
void fields(auto& io, reply::Kernels& v) { io(v.kernels, v.problem); }
void fields(auto& io, TracedArray& v) { io(v.name, v.values); }
void fields(auto& io, Pass& v) { io(v.name, v.groups, v.groupSize, v.memory); }
void fields(auto& io, reply::Traced& v) { io(v.pass); }
void fields(auto& io, request::Relay& v) { io(v.connection, v.bytes, v.hangsUp); }
void fields(auto& io, reply::Relayed& v) { io(v.connection, v.bytes); }
void fields(auto& io, reply::ConnectionEnded& v) { io(v.connection, v.status, v.cause); }
// clang-format on

void fields(auto& io, BuiltInWorkload& v) {
    io(v.problem, v.variant, v.variantIsAutomatic, v.dispatch, v.tuned, v.source);
}

void fields(auto& io, KernelSignature::Parameter& v) {
    io(v.name, v.typeName, v.space, v.isConst, v.isImage, v.isSampler, v.type);
}

void fields(auto& io, KernelSignature& v) {
    io(v.name, v.parameters, v.describesParameters, v.requiredGroup, v.maxGroupSize);
}

void fields(auto& io, UserProgram& v) {
    io(v.jobName, v.source, v.buildOptions, v.typeParameters, v.tolerance, v.inputLabel, v.statesFlops,
       v.pythonCheck, v.keepsUsualRelativeTolerance, v.referenceSource);
}

void fields(auto& io, UserBuffer& v) {
    io(v.name, v.firstName, v.title, v.role, v.type, v.shape, v.filling, v.image, v.recordType, v.record,
       v.influence);
}

void fields(auto& io, UserLaunch& v) {
    io(v.kernel, v.grid, v.group, v.offset, v.dispatchLine, v.arguments, v.repeat, v.swapped);
}

void fields(auto& io, UserWorkload& v) {
    io(v.program, v.point, v.seed, v.size, v.type, v.buffers, v.launches, v.refusal, v.bytes, v.flops,
       v.reference, v.identity, v.loops, v.otherInputs, v.baseline);
}

template <typename T, std::size_t Size>
void fields(auto& io, std::array<T, Size>& values) {
    std::ranges::for_each(values, std::ref(io));
}

void fields(auto& io, MismatchMap& v) {
    io(v.output, v.size, v.groupSpan, v.binWidth, v.wrong, v.unwritten, v.windowFirst, v.expected, v.actual,
       v.marks);
}

void fields(auto& io, AccessCost& v) {
    io(v.space, v.operation, v.array, v.site, v.requests, v.transactions, v.ideal, v.lanes, v.meetings,
       v.crowding, v.example);
}

void fields(auto& io, LineCost& v) {
    io(v.place, v.waves, v.instructions, v.laneInstructions, v.packedInstructions, v.barriers, v.accesses,
       v.exampleMasks, v.stalls);
}

void fields(auto& io, LaunchCounters& v) {
    io(v.timeUs, v.openclUs, v.occupancyPercent, v.possibleOccupancyPercent, v.occupancyLimit, v.registers,
       v.readBytes, v.writtenBytes, v.l1HitPercent, v.l2HitPercent);
}

void fields(auto& io, LineCosts& v) {
    io(v.source, v.wave, v.emulatesWaves, v.launches, v.lines, v.files, v.caveats, v.writes, v.report);
}

void fields(auto& io, Method& v) {
    io(v.cache, v.samples, v.durationSeconds, v.copyBack, v.timeoutSeconds, v.hopelessAboveUs,
       v.keepsDataOnDevice, v.readsCopyRate, v.readsGpuState, v.skipsRunsAfterTiming);
}

void fields(auto& io, DeviceRates& v) {
    for (const RateSpec& spec : rateSpecs()) {
        io(v.*spec.member);
    }
}

void fields(auto& io, DeviceInfo& v) {
    io(v.index, v.name, v.vendor, v.platform, v.driver, v.openclVersion, v.extensions, v.isGpu, v.isCpu,
       v.isHost, v.isAvailable, v.hasCompiler, v.hasDouble, v.hasLong, v.hasImages, v.constantBytes,
       v.subBufferAlignment, v.hasFloatDenormals, v.computeUnits, v.clockMhz, v.addressBits, v.memoryBytes,
       v.maxBufferBytes, v.localMemoryBytes, v.cacheBytes, v.maxGroupSize, v.maxGroupExtent, v.waveSize,
       v.nvidiaMajor, v.skippedDrivers, v.sharesHostMemory, v.hostCores);
}

void fields(auto& io, Result& v) {
    for (const Column& column : resultColumns()) {
        std::visit([&](auto member) { io(v.*member); }, column.member);
    }
    io(v.timing, v.build, v.mismatch, v.costs, v.pairedTimes, v.causeInFile, v.isFromJobFile);
}

class Writer {
public:
    explicit Writer(QByteArray& bytes) : stream_(&bytes, QIODevice::WriteOnly) {
        stream_.setVersion(QDataStream::Qt_6_0);
    }

    void operator()(auto&... values) { (write(values), ...); }

private:
    void write(std::uint64_t& value) { stream_ << quint64{value}; }
    void write(std::string& text) { stream_ << QByteArray::fromStdString(text); }
    void write(QByteArray& bytes) { stream_ << bytes; }

    // Two doubles hold it exactly, and the other machine may lay out a long double differently.
    void write(Number& value) {
        const auto high = static_cast<double>(value);
        stream_ << high << (std::isfinite(high) ? static_cast<double>(value - high) : 0.0);
    }

    template <typename T>
    void write(std::optional<T>& value) {
        stream_ << value.has_value();
        if (value) {
            write(*value);
        }
    }

    template <typename T>
    void write(std::vector<T>& values) {
        stream_ << quint64{values.size()};
        for (T& value : values) {
            write(value);
        }
    }

    template <typename T>
    void write(std::shared_ptr<const T>& shared) {
        std::optional<T> copy = shared ? std::optional(*shared) : std::nullopt;
        write(copy);
    }

    template <typename... Kinds>
    void write(std::variant<Kinds...>& value) {
        stream_ << quint64{value.index()};
        std::visit(*this, value);
    }

    void write(Parameters& parameters) {
        stream_ << quint64{parameters.size()};
        for (auto& [name, value] : parameters) {
            stream_ << QByteArray::fromStdString(name) << QByteArray::fromStdString(value);
        }
    }

    template <typename T>
    void write(T& value) {
        if constexpr (std::is_scalar_v<T>) {
            stream_ << value;
        } else if constexpr (!std::is_empty_v<T>) {
            fields(*this, value);
        }
    }

    QDataStream stream_;
};

class Reader {
public:
    explicit Reader(const QByteArray& bytes) : stream_(bytes) { stream_.setVersion(QDataStream::Qt_6_0); }

    void operator()(auto&... values) { ((read(values), require(stream_.status() == QDataStream::Ok)), ...); }

    template <typename T>
    T take() {
        T value{};
        (*this)(value);
        return value;
    }

    static void require(bool isSound) {
        if (!isSound) {
            throw ProtocolError("a message between KernelScope and its worker is damaged");
        }
    }

private:
    void read(std::uint64_t& value) { value = take<quint64>(); }
    void read(std::string& text) { text = take<QByteArray>().toStdString(); }
    void read(QByteArray& bytes) { stream_ >> bytes; }

    void read(Number& value) {
        value = take<double>();
        const auto rest = take<double>();
        value = rest == 0 ? value : value + rest; // keeps the sign of a zero
    }

    template <typename T>
    void read(std::optional<T>& value) {
        value = take<bool>() ? std::optional(take<T>()) : std::nullopt;
    }

    template <typename T>
    void read(std::vector<T>& values) {
        for (auto count = take<quint64>(); count > 0; --count) {
            values.push_back(take<T>());
        }
    }

    template <typename T>
    void read(std::shared_ptr<const T>& shared) {
        shared = take<bool>() ? std::make_shared<const T>(take<T>()) : nullptr;
    }

    template <typename... Kinds>
    void read(std::variant<Kinds...>& value) {
        const auto kind = take<quint64>();
        require(kind < sizeof...(Kinds));
        quint64 each = 0;
        ((each++ == kind ? (*this)(value.template emplace<Kinds>()) : void()), ...);
    }

    void read(Parameters& parameters) {
        for (auto count = take<quint64>(); count > 0; --count) {
            const auto name = take<std::string>();
            parameters[name] = take<std::string>();
        }
    }

    template <typename T>
    void read(T& value) {
        if constexpr (std::is_scalar_v<T>) {
            stream_ >> value;
        } else if constexpr (!std::is_empty_v<T>) {
            fields(*this, value);
        }
        if constexpr (std::is_enum_v<T> && !std::is_same_v<T, std::byte>) {
            require(static_cast<std::size_t>(value) < EnumNames<T>::names.size());
        }
    }

    QDataStream stream_;
};

template <typename Message>
QByteArray encode(Message message) {
    QByteArray body;
    Writer writer(body);
    writer(message);
    body += '\n'; // srun holds output back until a line ends
    QByteArray frame(lengthBytes, '\0');
    qToBigEndian(static_cast<std::uint32_t>(body.size()), frame.data());
    return frame + body;
}

} // namespace

ArrayPiece ArrayPiece::of(ArrayView piece, std::uint64_t first, std::uint64_t totalSize) {
    return {piece.type, totalSize, first,
            QByteArray(reinterpret_cast<const char*>(piece.bytes.data()), std::ssize(piece.bytes))};
}

ArrayView ArrayPiece::view() const {
    return {type, std::as_bytes(std::span(bytes.constData(), static_cast<std::size_t>(bytes.size())))};
}

QByteArray encodeFrame(const Request& message) {
    return encode(message);
}

QByteArray encodeFrame(const Reply& message) {
    return encode(message);
}

template <typename Message>
std::optional<Message> FrameReader::next() {
    if (pending_.size() < lengthBytes) {
        return std::nullopt;
    }
    const auto length = qFromBigEndian<std::uint32_t>(pending_.constData());
    Reader::require(length <= maxFrameBytes);
    if (pending_.size() < lengthBytes + length) {
        return std::nullopt;
    }
    Reader reader(pending_.sliced(lengthBytes, length));
    pending_.remove(0, lengthBytes + length);
    return reader.take<Message>();
}

std::optional<Request> FrameReader::nextRequest() {
    return next<Request>();
}

std::optional<Reply> FrameReader::nextReply() {
    return next<Reply>();
}

} // namespace kernelscope
