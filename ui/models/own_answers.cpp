#include "models/own_answers.hpp"

#include "formats/recovery_file.hpp"
#include "style/plain_text.hpp"

#include <QDir>
#include <QSettings>

namespace kernelscope {
namespace {

QString solvedKeyOf(const Exercise& exercise) {
    return "solved/" + qt(exercise.name);
}

} // namespace

QString ownAnswerPathOf(const Exercise& exercise) {
    return QDir::cleanPath(QDir(recoveryFolder("answers")).filePath(qt(exercise.name + ".cl")));
}

std::optional<double> bestEfficiencyOf(const Exercise& exercise) {
    const QVariant stored = QSettings().value(solvedKeyOf(exercise));
    if (!stored.isValid()) {
        return std::nullopt;
    }
    return stored.toDouble();
}

void noteSolved(const Exercise& exercise, double efficiencyPercent) {
    QSettings().setValue(solvedKeyOf(exercise),
                         std::max(efficiencyPercent, bestEfficiencyOf(exercise).value_or(0)));
}

} // namespace kernelscope
