#include "jobs/file/plain_values.hpp"

#include "base/limits.hpp"
#include "formats/files.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/expression.hpp"

#include <cmath>

namespace kernelscope {
namespace {

constexpr std::uint64_t maxComputedValues = 1ULL << 26U;
/// The number of values times the formula's length, which stands for the time that they take.
constexpr std::uint64_t maxComputingWork = 1ULL << 31U;

Number largestCountOf(const JobBuffer& buffer, const JobFile& job) {
    Variables largest;
    for (const JobAxis& parameter : job.parameters) {
        for (const std::string& value : parameter.values) {
            if (const auto number = numberOfValue(value)) {
                Number& highest = largest.try_emplace(parameter.name, *number).first->second;
                highest = std::max(highest, *number);
            }
        }
    }
    Number count = 1;
    for (const LocatedText& length : buffer.shape) {
        count *= std::ceil(Expression(length.text).evaluate(largest));
    }
    return count;
}

} // namespace

HostArray readRawValues(const std::string& path, ElementType type) {
    QFile file(QString::fromStdString(path));
    openForReading(file, maxElements);
    const auto bytes = static_cast<std::uint64_t>(file.size());
    if (bytes % byteSize(type) != 0) {
        throw InputError("{} has {} bytes, which do not divide into values of {}", path, bytes, nameOf(type));
    }
    HostArray values(type, bytes / byteSize(type));
    if (file.read(reinterpret_cast<char*>(values.bytes().data()), static_cast<qint64>(bytes)) !=
        static_cast<qint64>(bytes)) {
        throw InputError("cannot read {}: {}", path, file.errorString().toStdString());
    }
    return values;
}

HostArray computeValues(const std::string& formula, ElementType type, const JobBuffer& buffer,
                        const JobFile& job) {
    const Expression expression(formula);
    const Number count = largestCountOf(buffer, job);
    const std::uint64_t most = std::min(maxComputedValues, maxComputingWork / formula.size());
    if (std::isnan(count) || count < 1 || count > most) {
        throw InputError("{} has {:.0f} elements, and {} can give from 1 to {}; store more in a file",
                         buffer.name, static_cast<double>(count), excerpt(formula), withThousands(most));
    }
    HostArray values(type, static_cast<std::uint64_t>(count));
    const bool isConstant = expression.names().empty();
    Variables variables;
    Number& index = variables["i"];
    ValueBytes bytes;
    for (std::uint64_t each = 0; each < values.size(); ++each) {
        if (each == 0 || !isConstant) {
            index = each;
            const Number value = expression.evaluate(variables);
            auto fitted = bytesOf(value, type);
            if (!fitted) {
                throw InputError("{} is {} for i = {}, which {} does not hold", excerpt(formula),
                                 static_cast<double>(value), each, nameOf(type));
            }
            bytes = std::move(*fitted);
        }
        std::ranges::copy(bytes.bytes, values.bytes().subspan(each * byteSize(type)).begin());
    }
    return values;
}

} // namespace kernelscope
