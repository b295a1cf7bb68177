#include "workflows/child_outcome.hpp"

#include "formats/wire_format.hpp"

#include <QFile>

namespace kernelscope {

template <>
struct EnumNames<Tone> {
    static constexpr std::array names{"good", "bad", "caution", "neutral"};
};
template <>
inline constexpr bool isSent<std::vector<Table>> =
    false; // The panel that shows the report has no room for one.

KERNELSCOPE_FIELDS(Figure, value, caption);
KERNELSCOPE_FIELDS(Note, headline, text, tone, isVerbatim);
KERNELSCOPE_FIELDS(Caveat, clause, details, isVerbatim);
KERNELSCOPE_FIELDS(Report, tone, headline, subject, figures, change, caveats, notes, tables);
KERNELSCOPE_FIELDS(ChildOutcome, report, jobPath);

ChildOutcome ChildOutcome::ofFailure(const std::string& message) {
    return {Report::saying(Tone::Bad, "That did not work", sentenceOf(std::string(trimmed(message))))};
}

void writeChildOutcome(const std::string& path, const ChildOutcome& outcome) {
    QFile file(QString::fromStdString(path));
    if (!path.empty() && file.open(QIODevice::NewOnly)) {
        QByteArray bytes;
        WireWriter(bytes).write(outcome);
        file.write(bytes);
    }
}

ChildOutcome readChildOutcome(const std::string& path) {
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly)) {
        return {};
    }
    try {
        return WireReader(file.readAll()).read<ChildOutcome>();
    } catch (const ProtocolError&) {
        return {}; // The child was killed as it wrote.
    }
}

} // namespace kernelscope
