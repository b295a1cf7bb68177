// The compiler makes sure that message_fields.hpp lists every field. These tests make sure that each listed
// field arrives.

#include "formats/result_columns.hpp"
#include "support/support.hpp"
#include "workers/message_fields.hpp"
#include "workers/protocol.hpp"

#include <QDir>

using namespace kernelscope;
using namespace kernelscope::test;

/// The types of the fields that are meant to stay behind. The product's own list, `isSent`, is under test.
template <typename T>
constexpr bool staysBehind =
    std::is_same_v<T, std::shared_ptr<const HostArray>> || std::is_same_v<T, std::vector<BufferArrays>> ||
    std::is_same_v<T, std::shared_ptr<const Job>> || std::is_same_v<T, std::shared_ptr<const RunRecord>> ||
    std::is_same_v<T, Route>;

template <typename T, template <typename...> typename Template>
constexpr bool isInstanceOf = false;

template <template <typename...> typename Template, typename... Arguments>
constexpr bool isInstanceOf<Template<Arguments...>, Template> = true;

/// Gives every field of a message an arbitrary value, and leaves no list, optional or pointer empty.
class MessageFiller {
public:
    explicit MessageFiller(std::uint32_t seed) : random_(seed) {}

    template <typename T>
    T make() {
        T value{};
        fill(value);
        return value;
    }

    /// One filled value for each alternative.
    template <typename... Alternatives>
    std::vector<std::variant<Alternatives...>> makeEach(const std::variant<Alternatives...>& /*example*/) {
        return {make<Alternatives>()...};
    }

private:
    void fill(bool& flag) { flag = random_() % 2 == 1; }
    void fill(std::byte& byte) { byte = static_cast<std::byte>(random_()); }
    void fill(std::string& text) { text = std::to_string(random_() % 1000); }
    void fill(QByteArray& bytes) { bytes = QByteArray::fromStdString(make<std::string>() + '\0'); }
    void fill(double& value) { value = static_cast<double>(random_()) / 8; }
    void fill(Number& value) { value = 0x1p63L + static_cast<Number>(random_()); } // No double holds this.
    void fill(std::uint64_t& value) { value = random_() * 0x1'0000'0001U; }
    void fill(std::uint8_t& value) { value = static_cast<std::uint8_t>(random_()); }
    void fill(Parameters& entries) { entries = {{"a", make<std::string>()}, {"b", make<std::string>()}}; }

    /// A workload's baseline is a workload again, so the filling has to stop somewhere.
    void fill(std::shared_ptr<const UserWorkload>& baseline) {
        baseline = std::make_shared<UserWorkload>(UserWorkload{.identity = make<std::string>()});
    }

    template <typename T>
    void fill(T& value) {
        if constexpr (staysBehind<T> || std::is_empty_v<T>) {
            return;
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(random_() % EnumNames<T>::names.size());
        } else if constexpr (isInstanceOf<T, std::optional>) {
            value = make<typename T::value_type>();
        } else if constexpr (isInstanceOf<T, std::shared_ptr>) {
            value = std::make_shared<typename T::element_type>(make<std::remove_cvref_t<decltype(*value)>>());
        } else if constexpr (isInstanceOf<T, std::variant>) {
            const std::vector<T> alternatives = makeEach(value);
            value = alternatives[random_() % alternatives.size()];
        } else if constexpr (isInstanceOf<T, std::vector>) {
            value = {make<typename T::value_type>(), make<typename T::value_type>()};
        } else if constexpr (std::ranges::range<T>) {
            for (auto& element : value) {
                fill(element);
            }
        } else {
            std::apply([this](auto&... fields) { (this->fill(fields), ...); }, Fields<T>::of(value));
        }
    }

    std::mt19937 random_;
};

/// Writes out every value within a message as text, without the protocol's writer.
template <typename T>
std::string contentsOf(const T& value) {
    if constexpr (staysBehind<T> || std::is_empty_v<T>) {
        return "-";
    } else if constexpr (std::is_enum_v<T>) {
        return std::to_string(static_cast<int>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
        return fmt::format("{:a}", value);
    } else if constexpr (std::is_integral_v<T>) {
        return std::to_string(value);
    } else if constexpr (isInstanceOf<T, std::optional> || isInstanceOf<T, std::shared_ptr>) {
        if (!value) {
            return "none";
        }
        return contentsOf(*value);
    } else if constexpr (isInstanceOf<T, std::variant>) {
        return fmt::format(
            "#{} {}", value.index(),
            std::visit([](const auto& alternative) { return contentsOf(alternative); }, value));
    } else if constexpr (isInstanceOf<T, std::pair>) {
        return contentsOf(value.first) + '=' + contentsOf(value.second);
    } else if constexpr (std::ranges::range<T>) {
        std::string text = "[";
        for (const auto& element : value) {
            text += contentsOf(element) + ' ';
        }
        return text + ']';
    } else {
        const auto join = [](const auto&... fields) { return ((contentsOf(fields) + ' ') + ...); };
        return '{' + std::apply(join, Fields<T>::of(value)) + '}';
    }
}

Query afterSending(const Query& query) {
    FrameReader reader;
    reader.feed(encodeFrame(query));
    return reader.nextQuery().value_or(Query());
}

Reply afterSending(const Reply& reply) {
    FrameReader reader;
    reader.feed(encodeFrame(reply));
    return reader.nextReply().value_or(Reply());
}

std::string errorOfReading(const QByteArray& bytes) {
    FrameReader reader;
    reader.feed(bytes);
    return thrownBy<ProtocolError>([&] { reader.nextReply(); });
}

/// The form in which the fuzzer takes a single query: a '>' in place of the frame's length.
QByteArray fuzzerInputOf(const Job& job) {
    return encodeFrame(query::Run{job}).replace(0, 4, ">");
}

class ProtocolTest : public QObject {
    Q_OBJECT

private slots:
    void everyFieldOfEveryMessageArrives() {
        for (std::uint32_t seed = 1; seed <= 20; ++seed) {
            MessageFiller filler(seed);
            for (const Query& query : filler.makeEach(Query())) {
                QCOMPARE(contentsOf(afterSending(query)), contentsOf(query));
            }
            for (const Reply& reply : filler.makeEach(Reply())) {
                QCOMPARE(contentsOf(afterSending(reply)), contentsOf(reply));
            }
        }
    }

    // Neither the columns nor operator== depend on the protocol's lists of fields.
    void everyColumnOfARowArrives() {
        MessageFiller filler(1);
        Result row;
        for (const Column& each : resultColumns()) {
            std::visit(
                [&](auto member) { row.*member = filler.make<std::remove_cvref_t<decltype(row.*member)>>(); },
                each.member);
        }
        QVERIFY(std::get<reply::Finished>(afterSending(reply::Finished{row})).row == row);
        QVERIFY(std::get<reply::Finished>(afterSending(reply::Finished{})).row == Result());
    }

    void numbersArriveExactly() {
        const Number infinity = std::numeric_limits<Number>::infinity();
        const UserLaunch launch{.arguments = {{Numbers{{-0.0L, 0x1p64L - 1, -0x1p63L + 1, infinity}}}}};
        const Query query = query::Run{Job{UserWorkload{.launches = {launch}}}};
        QCOMPARE(contentsOf(afterSending(query)), contentsOf(query));
    }

    void arraysAndLaunchersStayBehind() {
        const Job job = quickJob("copy", "auto", ElementType::U8, 3, {}, arrayOf<std::uint8_t>({1, 2, 3}));
        QVERIFY(!std::get<query::Run>(afterSending(query::Run{job})).job.builtIn().problem.data.values);

        const DeviceInfo device{.name = "gpu", .route = Route{"touch made"}};
        const DeviceInfo arrived =
            std::get<reply::Devices>(afterSending(reply::Devices{{device}})).devices.at(0);
        QCOMPARE(arrived.name, "gpu");
        QVERIFY(arrived.route.isLocal());
    }

    // The fuzzer's seeds double as a record of the encoding.
    void theEncodingChangesOnlyWithTheVersion() {
        MessageFiller filler(1);
        QByteArray replies = encodeFrame(reply::Hello{});
        for (const Reply& reply : filler.makeEach(Reply())) {
            replies += encodeFrame(reply);
        }
        auto builtIn = filler.make<Job>();
        builtIn.workload = filler.make<BuiltInWorkload>();
        auto users = filler.make<Job>();
        users.workload = filler.make<UserWorkload>();
        const std::map<QString, QByteArray> seeds{{"replies", replies},
                                                  {"built-in-job", fuzzerInputOf(builtIn)},
                                                  {"users-job", fuzzerInputOf(users)}};

        const QDir newSeeds(QCoreApplication::applicationDirPath() + "/../protocol-seeds");
        QVERIFY(newSeeds.mkpath("."));
        bool isAsRecorded = true;
        for (const auto& [name, bytes] : seeds) {
            QFile fresh(newSeeds.filePath(name));
            QVERIFY(fresh.open(QIODevice::WriteOnly) && fresh.write(bytes) == bytes.size());
            QFile recorded(SAMPLES "/fuzz/protocol/" + name);
            if (!recorded.open(QIODevice::ReadOnly) || recorded.readAll() != bytes) {
                isAsRecorded = false;
            }
        }
        QVERIFY2(isAsRecorded, qPrintable("Raise protocolVersion, run this again, and copy the files in " +
                                          newSeeds.canonicalPath() + " to tests/samples/fuzz/protocol."));
    }

    void messagesSurviveBeingCutAnywhere() {
        const Reply first = MessageFiller(1).make<reply::Finished>();
        FrameReader reader;
        std::vector<Reply> replies;
        for (const char byte : QByteArray(encodeFrame(first) + encodeFrame(reply::Done{}))) {
            reader.feed(QByteArray(1, byte));
            if (auto reply = reader.nextReply()) {
                replies.push_back(*reply);
            }
        }
        QCOMPARE(contentsOf(replies), contentsOf(std::vector<Reply>{first, reply::Done{}}));
    }

    void damagedMessagesAreRefused() {
        // A frame has 4 bytes of length, 8 for the kind of message, and then the message's first field.
        const auto withByte = [](const Reply& reply, qsizetype position) {
            QByteArray frame = encodeFrame(reply);
            frame[position] = '\x7f';
            return frame;
        };
        VERIFY_CONTAINS(errorOfReading("Welcome to this machine\n"), "damaged");
        VERIFY_CONTAINS(errorOfReading(withByte(reply::Done{}, 11)), "damaged");    // An unknown kind.
        VERIFY_CONTAINS(errorOfReading(withByte(reply::Fatal{}, 12)), "damaged");   // An unknown status.
        VERIFY_CONTAINS(errorOfReading(withByte(reply::Drivers{}, 12)), "damaged"); // An endless list.
        VERIFY_CONTAINS(errorOfReading(withByte(reply::Printed{}, 12)), "damaged"); // A text of 2 GiB.
    }
};

KERNELSCOPE_SUITE(ProtocolTest)
#include "protocol_test.moc"
