#include "workflows/child_outcome.hpp"

#include <QDataStream>
#include <QFile>

namespace kernelscope {

void writeChildOutcome(const std::string& path, const ChildOutcome& outcome) {
    QFile file(QString::fromStdString(path));
    if (!path.empty() && file.open(QIODevice::NewOnly)) {
        QDataStream stream(&file);
        stream << outcome.jobPath << outcome.messages;
    }
}

ChildOutcome readChildOutcome(const QString& path) {
    ChildOutcome outcome;
    QFile file(path);
    if (file.open(QIODevice::ReadOnly)) {
        QDataStream stream(&file);
        stream >> outcome.jobPath >> outcome.messages;
    }
    return outcome;
}

} // namespace kernelscope
