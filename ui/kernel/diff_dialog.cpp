#include "kernel/diff_dialog.hpp"

#include "formats/files.hpp"
#include "style/text_label.hpp"
#include "widgets/layouts.hpp"

#include <QProcess>
#include <QTemporaryDir>
#include <QTextBlock>

namespace kernelscope {
namespace {

/// The output of `diff -u`, or an empty text if the two are equal. `name` says what they are. Throws
/// InputError.
QString unifiedDiff(const QString& name, const QString& before, const QString& after) {
    if (before == after) {
        return "";
    }
    const QTemporaryDir folder;
    if (!folder.isValid()) {
        throw InputError("no temporary folder could be made");
    }
    writeFileAtomically(folder.filePath("before").toStdString(), before.toStdString());
    writeFileAtomically(folder.filePath("after").toStdString(), after.toStdString());
    QProcess diff;
    diff.start("diff", {"--text", "-u", folder.filePath("before"), folder.filePath("after")});
    // It exits with 1 for texts that differ.
    if (!diff.waitForFinished() || diff.exitCode() != 1) {
        throw InputError("the program diff, of the package diffutils, did not run");
    }
    // Its first two lines only name the temporary files.
    return name + '\n' + QString::fromUtf8(diff.readAllStandardOutput()).section('\n', 2);
}

void colourLines(QTextDocument& document, const QPalette& palette) {
    const QColor base = palette.color(QPalette::Base);
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format;
        if (block.text().startsWith('+')) {
            format.setBackground(tinted(base, toneColour(Tone::Good, palette), 0.18F));
        } else if (block.text().startsWith('-')) {
            format.setBackground(tinted(base, toneColour(Tone::Bad, palette), 0.16F));
        } else if (!block.text().startsWith(' ') && !block.text().isEmpty()) {
            format.setBackground(palette.window());
        }
        QTextCursor(block).setBlockFormat(format);
    }
}

} // namespace

DiffDialog::DiffDialog(std::vector<Version> versions, int from, int to, QWidget* parent)
    : QDialog(parent), versions_(std::move(versions)) {
    setObjectName("diffDialog");
    setWindowTitle("Diff");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(900, 560);
    for (const auto& [box, name, position] : {std::tuple(from_, "From", from), {to_, "To", to}}) {
        for (const Version& version : versions_) {
            box->addItem(version.name);
        }
        box->setObjectName(QString("diff") + name);
        box->setAccessibleName(name);
        box->setCurrentIndex(position);
        connect(box, &QComboBox::currentIndexChanged, this, &DiffDialog::showDiff);
    }
    diff_->setObjectName("diffText");
    QBoxLayout* column =
        columnOf({rowOf({new QLabel("From"), from_, new QLabel("to"), to_, BoxPart::gap()}), {diff_, 1}});
    column->setContentsMargins(space::wide, space::wide, space::wide, space::wide);
    setLayout(column);
    showDiff();
}

void DiffDialog::showDiff() {
    const KernelText& before = versions_.at(static_cast<std::size_t>(from_->currentIndex())).text;
    const KernelText& after = versions_.at(static_cast<std::size_t>(to_->currentIndex())).text;
    QString text;
    try {
        text = unifiedDiff("Source", before.source, after.source) + unifiedDiff("Job", before.job, after.job);
    } catch (const InputError& error) {
        text = qt(sentenceOf(error.what()));
    }
    if (text.isEmpty()) {
        text = "The two have the same source and the same job.";
    }
    diff_->setPlainText(text);
    colourLines(*diff_->document(), palette());
}

} // namespace kernelscope
