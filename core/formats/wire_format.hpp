#pragma once

// The binary encoding in which KernelScope's processes pass values to each other. Nothing is stored in it, so
// it may change from one release to the next.

#include "base/text.hpp"

#include <QDataStream>
#include <QIODevice>

#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <tuple>
#include <variant>

namespace kernelscope {

/// The other process sent bytes that are not a valid message.
class ProtocolError : public Error {
public:
    using Error::Error;
};

/// `Fields<Struct>::of(value)` is a tuple of references to all fields of `value`. See KERNELSCOPE_FIELDS.
template <typename Struct>
struct Fields;

/// Lets a struct be encoded. Name all of its fields, in the order of their declarations:
///
///     KERNELSCOPE_FIELDS(Extent, x, y, z);
///
/// The names become a structured binding, so the compiler rejects a list that misses a field.
#define KERNELSCOPE_FIELDS(Struct, ...)                                                                      \
    template <>                                                                                              \
    struct Fields<Struct> {                                                                                  \
        static auto of(auto& wholeStruct) {                                                                  \
            auto& [__VA_ARGS__] = wholeStruct;                                                               \
            return std::tie(__VA_ARGS__);                                                                    \
        }                                                                                                    \
    }

/// Specialise this as false for a type that is not to be sent. Every field of that type is then left out of
/// messages, and has its default value at the receiver.
template <typename Field>
inline constexpr bool isSent = true;

/// A std::vector or a QList.
template <typename T>
concept WireList = requires(T list) { list.emplace_back(); };

/// Appends values to a byte array. Numbers and texts are in QDataStream's encoding.
class WireWriter {
public:
    explicit WireWriter(QByteArray& bytes) : stream_(&bytes, QIODevice::Append) {
        stream_.setVersion(QDataStream::Qt_6_0);
    }

    template <typename T>
    void write(const T& value) {
        if constexpr (isSent<T>) {
            encode(value);
        }
    }

private:
    void encode(std::uint64_t value) { stream_ << quint64{value}; }
    void encode(const std::string& text) { stream_ << QByteArray::fromStdString(text); }
    void encode(const QByteArray& bytes) { stream_ << bytes; }

    /// The other machine may lay out a long double differently, so a Number is sent as the sum of two
    /// doubles.
    void encode(Number value) {
        const auto rounded = static_cast<double>(value);
        double remainder = 0;
        if (std::isfinite(rounded)) {
            remainder = static_cast<double>(value - rounded);
        }
        stream_ << rounded << remainder;
    }

    template <typename T>
    void encode(const std::optional<T>& value) {
        write(value.has_value());
        if (value) {
            write(*value);
        }
    }

    template <typename T>
    void encode(const std::shared_ptr<const T>& pointer) {
        write(pointer != nullptr);
        if (pointer) {
            write(*pointer);
        }
    }

    template <typename... Alternatives>
    void encode(const std::variant<Alternatives...>& value) {
        write(std::uint64_t{value.index()});
        std::visit([this](const auto& alternative) { this->write(alternative); }, value);
    }

    template <typename T, std::size_t Size>
    void encode(const std::array<T, Size>& values) {
        for (const T& value : values) {
            write(value);
        }
    }

    template <typename Key, typename Value>
    void encode(const std::map<Key, Value>& entries) {
        write(std::uint64_t{entries.size()});
        for (const auto& [key, value] : entries) {
            write(key);
            write(value);
        }
    }

    /// Covers the remaining types: scalars, lists, and structs with KERNELSCOPE_FIELDS. An empty struct takes
    /// no bytes.
    template <typename T>
    void encode(const T& value) {
        if constexpr (std::is_scalar_v<T>) {
            stream_ << value;
        } else if constexpr (WireList<T>) {
            write(static_cast<std::uint64_t>(value.size()));
            for (const auto& element : value) {
                write(element);
            }
        } else if constexpr (!std::is_empty_v<T>) {
            std::apply([this](const auto&... fields) { (this->write(fields), ...); }, Fields<T>::of(value));
        }
    }

    QDataStream stream_;
};

/// Reads what a WireWriter wrote. The bytes may come from another machine, so it throws ProtocolError if they
/// end early or hold an unknown enumerator or alternative. Lists grow as their elements are read, so a
/// damaged length cannot make it reserve memory.
class WireReader {
public:
    explicit WireReader(const QByteArray& bytes) : stream_(bytes) { stream_.setVersion(QDataStream::Qt_6_0); }

    template <typename T>
    T read() {
        T value{};
        readInto(value);
        return value;
    }

    static void require(bool isValid) {
        if (!isValid) {
            throw ProtocolError("a message between KernelScope and its worker is damaged");
        }
    }

private:
    template <typename T>
    void readInto(T& value) {
        if constexpr (isSent<T>) {
            decode(value);
            require(stream_.status() == QDataStream::Ok);
        }
    }

    void decode(std::uint64_t& value) { value = read<quint64>(); }
    void decode(std::string& text) { text = read<QByteArray>().toStdString(); }
    void decode(QByteArray& bytes) { stream_ >> bytes; }

    void decode(Number& value) {
        value = read<double>();
        const auto remainder = read<double>();
        if (remainder != 0) { // Adding 0 would turn -0 into +0.
            value += remainder;
        }
    }

    template <typename T>
    void decode(std::optional<T>& value) {
        value.reset();
        if (read<bool>()) {
            value = read<T>();
        }
    }

    template <typename T>
    void decode(std::shared_ptr<const T>& pointer) {
        if (read<bool>()) {
            pointer = std::make_shared<const T>(read<T>());
        }
    }

    template <typename... Alternatives>
    void decode(std::variant<Alternatives...>& value) {
        // The alternative's index is known only at run time, so it selects from a table with a reader for
        // each.
        using Choice = std::variant<Alternatives...>;
        using Reader = void (WireReader::*)(Choice&);
        constexpr std::array<Reader, sizeof...(Alternatives)> readers{
            &WireReader::readAlternative<Alternatives, Choice>...};
        const auto index = read<std::uint64_t>();
        require(index < readers.size());
        (this->*readers.at(index))(value);
    }

    template <typename Alternative, typename Choice>
    void readAlternative(Choice& value) {
        readInto(value.template emplace<Alternative>());
    }

    template <typename T, std::size_t Size>
    void decode(std::array<T, Size>& values) {
        for (T& value : values) {
            readInto(value);
        }
    }

    template <typename Key, typename Value>
    void decode(std::map<Key, Value>& entries) {
        for (auto left = read<std::uint64_t>(); left > 0; --left) {
            const auto key = read<Key>();
            entries[key] = read<Value>();
        }
    }

    /// Covers the remaining types: enums, other scalars, lists, and structs with KERNELSCOPE_FIELDS.
    template <typename T>
    void decode(T& value) {
        // std::byte is an enum too, but any value of it is valid.
        if constexpr (std::is_enum_v<T> && !std::is_same_v<T, std::byte>) {
            stream_ >> value;
            require(static_cast<std::size_t>(value) < EnumNames<T>::names.size());
        } else if constexpr (std::is_scalar_v<T>) {
            stream_ >> value;
        } else if constexpr (WireList<T>) {
            for (auto left = read<std::uint64_t>(); left > 0; --left) {
                value.push_back(read<typename T::value_type>());
            }
        } else if constexpr (!std::is_empty_v<T>) {
            std::apply([this](auto&... fields) { (this->readInto(fields), ...); }, Fields<T>::of(value));
        }
    }

    QDataStream stream_;
};

} // namespace kernelscope
