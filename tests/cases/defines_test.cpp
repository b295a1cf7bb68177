// docs/contributing/kernel-defines.md against what the host really passes to the kernels.

#include "cases/catalogue.hpp"
#include "support/support.hpp"

#include <QRegularExpression>

#include <set>

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

std::set<QString> namesIn(const QString& text, const char* pattern) {
    std::set<QString> names;
    for (const QRegularExpressionMatch& match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text)) {
        names.insert(match.captured(1));
    }
    return names;
}

/// With an empty kernel in place of the variant's own, only the host's defines are left in the source.
QString definesOf(Job job, const DeviceInfo& device) {
    job.builtIn().source = sourceOf("empty.cl", "");
    try {
        return QString::fromStdString(planJob(job, device).source);
    } catch (const Unsupported&) {
        return {};
    }
}

} // namespace

class DefinesTest : public QObject {
    Q_OBJECT

private slots:
    void everyDefineHasARowInTheManual() {
        DeviceInfo intel = describedGpu();
        intel.nvidiaMajor = 0;
        intel.hasSubGroups = true;
        intel.canRequireWaveSize = true;
        DeviceInfo cpu = intel;
        cpu.isGpu = false;
        cpu.isCpu = true;

        QString sources;
        for (const DeviceInfo& device : {describedGpu(), intel, cpu}) {
            for (const BuiltInCase* builtInCase : allCases()) {
                for (const Variant& variant : builtInCase->facts().variants) {
                    for (const ElementType type : {ElementType::U8, ElementType::I64, ElementType::F32}) {
                        for (const char* bins : {"256", "100"}) {
                            sources += definesOf(
                                quickJob(builtInCase->name(), variant.name, type, MiB, {{"bins", bins}}),
                                device);
                        }
                    }
                }
            }
        }
        const std::set<QString> passed = namesIn(sources, R"(^#define (\w+))");
        QVERIFY(passed.size() > 30);

        QFile page(RESOURCES "/../docs/contributing/kernel-defines.md");
        QVERIFY(page.open(QIODevice::ReadOnly));
        const std::set<QString> listed = namesIn(page.readAll(), R"(^\| `(\w+)` \|)");
        for (const QString& name : passed) {
            QVERIFY2(listed.contains(name), qPrintable(name));
        }
    }
};

KERNELSCOPE_SUITE(DefinesTest)
#include "defines_test.moc"
