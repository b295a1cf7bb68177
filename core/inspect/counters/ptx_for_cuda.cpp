// PTX is NVIDIA's assembly language, into which both OpenCL and CUDA compile. The two drivers launch it in
// slightly different ways, and this file bridges those differences by editing its text.

#include "inspect/counters/ptx_for_cuda.hpp"

#include <QRegularExpression>

namespace kernelscope {
namespace {

/// The array that stands for a launch's dynamic shared memory, in which all its local arguments lie.
constexpr auto localArrayName = "kernelscope_local";

/// Returns `text` with each match of `pattern` replaced by what `replacement` returns for it.
std::string replacedMatches(const std::string& text, const QString& pattern,
                            const std::function<std::string(const QRegularExpressionMatch&)>& replacement) {
    const QString whole = QString::fromStdString(text);
    std::string changed;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : QRegularExpression(pattern).globalMatch(whole)) {
        changed += whole.sliced(done, match.capturedStart() - done).toStdString();
        changed += replacement(match);
        done = match.capturedEnd();
    }
    return changed + whole.sliced(done).toStdString();
}

/// What to put in place of %envregN. OpenCL's driver fills these registers in, and CUDA's does not. The first
/// nine come in threes, for the axes x, y and z. %nctaid is CUDA's own register for the number of groups.
std::string valueOfEnvironmentRegister(unsigned number, const Extent& gridOffset) {
    if (number < 3) { // the offset of the groups' numbers, for a grid that is launched in parts
        return "0";
    }
    if (number < 6) { // get_global_offset()
        return fmt::to_string(gridOffset.axes().at(number - 3));
    }
    if (number < 9) { // get_num_groups()
        return fmt::format("%nctaid.{}", "xyz"[number - 6]);
    }
    if (number == 9) { // get_work_dim()
        return "3";
    }
    throw Unsupported("the kernel reads %envreg{}, which only OpenCL can set", number);
}

} // namespace

std::vector<PtxParameter> parametersInPtx(const std::string& ptx, const std::string& kernel) {
    // A kernel is declared as ".entry NAME(PARAMETERS)". PTX calls local memory ".shared".
    const QRegularExpression entry(QString(R"(\.entry\s+%1\s*\(([^)]*)\))")
                                       .arg(QRegularExpression::escape(QString::fromStdString(kernel))));
    const QRegularExpressionMatch match = entry.match(QString::fromStdString(ptx));
    if (!match.hasMatch()) {
        throw Unsupported("the driver gives no PTX for {}", kernel);
    }
    std::vector<PtxParameter> parameters;
    for (const QString& parameter : match.captured(1).trimmed().split(',', Qt::SkipEmptyParts)) {
        if (parameter.contains(QRegularExpression(R"(\.(tex|surf|sampler)ref)"))) {
            throw Unsupported("{} takes an image or a sampler, which CUDA cannot pass to an OpenCL kernel",
                              kernel);
        }
        if (parameter.contains(".shared")) {
            parameters.push_back(PtxParameter::Local);
        } else if (parameter.contains(".const")) {
            parameters.push_back(PtxParameter::Constant);
        } else {
            parameters.push_back(PtxParameter::Other);
        }
    }
    return parameters;
}

std::string ptxForCuda(const std::string& ptx, const std::string& kernel, const Extent& gridOffset,
                       std::uint64_t constantBytes) {
    const std::vector<PtxParameter> parameters = parametersInPtx(ptx, kernel);
    std::string text = replacedMatches(ptx, R"(%envreg(\d+))", [&](const QRegularExpressionMatch& match) {
        return valueOfEnvironmentRegister(match.captured(1).toUInt(), gridOffset);
    });
    // A local or constant argument arrives as an offset, so each load of one must add the address of its
    // array. A load looks like "ld.param.u64 %rd1, [KERNEL_param_2];".
    const QString load = QString(R"(ld\.param\.[ub](\d+)\s+(%\w+), \[%1_param_(\d+)\];)")
                             .arg(QRegularExpression::escape(QString::fromStdString(kernel)));
    text = replacedMatches(text, load, [&](const QRegularExpressionMatch& match) {
        const std::size_t index = match.captured(3).toUInt();
        if (index >= parameters.size() || parameters[index] == PtxParameter::Other) {
            return match.captured().toStdString();
        }
        const char* array = parameters[index] == PtxParameter::Local ? localArrayName : constantArrayName;
        const std::string wholeLoad = match.captured().toStdString();
        const std::string bits = match.captured(1).toStdString();
        const std::string targetRegister = match.captured(2).toStdString();
        return fmt::format("{0} {{ .reg .u{1} base; mov.u{1} base, {3}; add.u{1} {2}, {2}, base; }}",
                           wholeLoad, bits, targetRegister, array);
    });
    // Remove the notes on inlining. With them, Nsight Compute would list an inlined instruction both under
    // its own line and under the line of each call, without saying which is which.
    text = replacedMatches(text, R"(, function_name [^,]+, inlined_at \d+ \d+ \d+)",
                           [](const auto&) { return ""; });
    // The local and constant parameters are offsets now, so they lose their pointer attributes.
    text = replacedMatches(text, R"(\.ptr\s+\.(shared|const)(\s+\.align\s+\d+)?)",
                           [](const auto&) { return ""; });
    // The two arrays are declared after .address_size, which ends the PTX's header.
    return replacedMatches(text, R"(\.address_size\s+\d+)", [&](const QRegularExpressionMatch& match) {
        return fmt::format("{}\n.extern .shared .align 16 .b8 {}[];\n.visible .const .align 128 .b8 {}[{}];",
                           match.captured().toStdString(), localArrayName, constantArrayName,
                           std::max<std::uint64_t>(constantBytes, 1));
    });
}

std::string withFilesRenamed(const std::string& ptx,
                             const std::function<std::string(const std::string&)>& rename) {
    return replacedMatches(ptx, R"re((\.file\s+\d+) "([^"]*)".*)re",
                           [&](const QRegularExpressionMatch& match) {
                               return fmt::format("{} \"{}\"", match.captured(1).toStdString(),
                                                  rename(match.captured(2).toStdString()));
                           });
}

} // namespace kernelscope
