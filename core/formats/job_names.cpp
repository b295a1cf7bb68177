#include "formats/job_names.hpp"

#include "base/text.hpp"

#include <QFileInfo>
#include <QTextStream>

namespace kernelscope {

bool hasJobEnding(std::string_view name) {
    const std::string lower = lowerCase(name);
    return lower.ends_with(".toml") || lower.ends_with(".json");
}

bool isT1File(const std::string& path) {
    QFile file(QString::fromStdString(path));
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly)) {
        return false;
    }
    const QString opening = QTextStream(&file).read(64 * KiB).trimmed().toLower();
    // These two keys name the main sections of a T1 file.
    return opening.startsWith('{') &&
           (opening.contains(R"("configurationspace")") || opening.contains(R"("kernelspecification")"));
}

} // namespace kernelscope
