#include "jobs/file/plain_values.hpp"

#include "base/limits.hpp"
#include "formats/files.hpp"
#include "jobs/file/axis_values.hpp"
#include "jobs/file/expression.hpp"

#include <cmath>

namespace kernelscope {
namespace {

constexpr std::uint64_t maxComputedValues = 1ULL << 26U;
/// Limits the time that computing takes. The work is the number of values times the formula's length.
constexpr std::uint64_t maxComputingWork = 1ULL << 31U;

/// The lowest and the highest number of elements that the buffer can have. Only the corners are tried: the
/// combinations in which each parameter of its shape has its lowest or its highest value.
std::pair<Number, Number> countRangeOf(const JobBuffer& buffer, const JobFile& job) {
    constexpr std::size_t mostCorners = 4096; // Enough for 12 parameters.
    // Each corner gives a value to each parameter so far. A further parameter doubles the list: the old
    // corners get its lowest value, and their copies its highest.
    std::vector<Variables> corners(1);
    for (const JobAxis& parameter : job.parameters) {
        if (!mentions(buffer.shape, parameter.name)) {
            continue;
        }
        if (corners.size() >= mostCorners) {
            throw InputError("the Size of {} depends on more than 12 parameters", buffer.name);
        }
        const auto [lowest, highest] = std::ranges::minmax(parameter.values, {}, numberOfValue);
        corners.reserve(2 * corners.size());
        for (std::size_t index = 0, count = corners.size(); index < count; ++index) {
            corners[index][parameter.name] = numberOfValue(lowest).value_or(0);
            corners.push_back(corners[index]);
            corners.back()[parameter.name] = numberOfValue(highest).value_or(0);
        }
    }
    std::vector<Number> counts(corners.size(), 1);
    for (const LocatedText& length : buffer.shape) {
        const Expression expression(length.text);
        for (std::size_t index = 0; index < corners.size(); ++index) {
            counts[index] *= std::ceil(expression.evaluate(corners[index]));
        }
    }
    return {std::ranges::min(counts), std::ranges::max(counts)};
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
    const auto [fewest, count] = countRangeOf(buffer, job);
    // A buffer may use only the first of its starting values, but its expected values must match its size
    // exactly. So the size must not vary if those (T1's ReferenceArguments) are a formula. This is tested
    // whichever of the two `formula` gives.
    if (fewest != count && buffer.expectHolds == ValuesFrom::Formula) {
        throw InputError("ReferenceArguments cannot check {}, since its Size changes with the parameters; "
                         "give it one Size",
                         buffer.name);
    }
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
        // A formula that does not use `i` is evaluated only once.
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
