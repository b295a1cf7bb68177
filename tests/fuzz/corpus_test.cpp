// Replays the fuzzer's inputs: samples/fuzz/TARGET holds its seeds, and what it has found.

#include "fuzz/targets.hpp"
#include "support/support.hpp"

#include <QDir>

using namespace kernelscope;
using namespace kernelscope::test;

class CorpusTest : public QObject {
    Q_OBJECT

private slots:
    void eachInputIsAcceptedOrRefusedAsItsNameSays_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("path");
        for (const auto& [name, target] : fuzzTargets()) {
            const QFileInfoList files =
                QDir(SAMPLES "/fuzz/" + QString::fromStdString(name)).entryInfoList(QDir::Files);
            QVERIFY2(!files.empty(), name.c_str());
            for (const QFileInfo& file : files) {
                QTest::addRow("%s/%s", name.c_str(), qPrintable(file.fileName()))
                    << QString::fromStdString(name) << file.filePath();
            }
        }
    }

    void eachInputIsAcceptedOrRefusedAsItsNameSays() {
        QFETCH(const QString, target);
        QFETCH(const QString, path);
        QFile file(path);
        QVERIFY(file.open(QIODevice::ReadOnly));
        QCOMPARE(fuzzTargets().at(target.toStdString())(file.readAll().toStdString()),
                 !path.contains("/refused-"));
    }
};

KERNELSCOPE_SUITE(CorpusTest)
#include "corpus_test.moc"
