#include "models/examples.hpp"

#include "formats/files.hpp"
#include "formats/recovery_file.hpp"

#include <QDir>

#include <array>

namespace kernelscope {

std::span<const Example> allExamples() {
    static constexpr auto examples = std::to_array<Example>({
        {"saxpy.toml", "SAXPY, the simplest job"},
        {"transpose-naive.toml", "Transpose, element by element"},
        {"transpose-tiled.toml", "Transpose, through local memory"},
        {"matmul.toml", "Matrix product, with tiles to tune"},
        {"stencil.toml", "Stencil, with group shapes to tune"},
        {"heat.toml", "Heat flow, in many launches"},
        {"blur.toml", "Blur of an image"},
    });
    return examples;
}

QString installedPathOf(const Example& example) {
    // Despite its name, recoveryFolder() gives any folder within the user's data folder.
    const QDir folder(recoveryFolder("examples"));
    folder.mkpath(".");
    for (const QFileInfo& embedded : QDir(":/examples").entryInfoList()) {
        QFile file(embedded.filePath());
        if (!folder.exists(embedded.fileName()) && file.open(QIODevice::ReadOnly)) {
            writeFileAtomically(folder.filePath(embedded.fileName()).toStdString(),
                                file.readAll().toStdString());
        }
    }
    return folder.filePath(example.file);
}

} // namespace kernelscope
