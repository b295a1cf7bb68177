#include "window/manual_window.hpp"

#include "widgets/layouts.hpp"

#include <QDesktopServices>
#include <QDir>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextTable>
#include <QToolTip>

namespace kernelscope {
namespace {

constexpr std::array manualPages{
    "README.md",        "docs/tutorial.md",  "docs/measuring.md",  "docs/devices.md",  "docs/your-kernel.md",
    "docs/tuning.md",   "docs/comparing.md", "docs/profiling.md",  "docs/teaching.md", "docs/method.md",
    "docs/commands.md", "docs/files.md",     "docs/installing.md", "docs/glossary.md", "CHANGELOG.md"};

/// Pictures are scaled to this many pixels, which the text has at the window's first size.
constexpr int pictureWidth = 720;

QString embeddedText(const QString& path) {
    QFile file(":/manual/" + path);
    if (!file.open(QIODevice::ReadOnly)) {
        return "";
    }
    return QString::fromUtf8(file.readAll());
}

/// The name by which a link in Markdown refers to a heading.
QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w\- ])",
                                                QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

/// Gives the document the pictures that its Markdown names, scaled to fit.
void addPictures(QTextDocument& document, const QString& markdown, const QString& folder) {
    static const QRegularExpression picture(R"(!\[[^\]]*\]\(([^)]+)\))");
    for (const QRegularExpressionMatch& match : picture.globalMatch(markdown)) {
        QImage image(":/manual/" + QDir::cleanPath(folder + '/' + match.captured(1)));
        if (image.width() > pictureWidth) {
            image = image.scaledToWidth(pictureWidth, Qt::SmoothTransformation);
        }
        document.addResource(QTextDocument::ImageResource, QUrl(match.captured(1)), image);
    }
}

/// Qt sets Markdown tightly. This adds room above headings and in tables, and shades code.
void loosen(QTextDocument& document, const QPalette& palette) {
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        if (format.headingLevel() > 1) {
            format.setTopMargin(space::page);
        }
        if (format.hasProperty(QTextFormat::BlockCodeLanguage)) {
            format.setBackground(palette.window());
            format.setNonBreakableLines(false);
        }
        QTextCursor(block).setBlockFormat(format);
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setCellPadding(space::tight);
            format.setBorderCollapse(true);
            format.setBorderBrush(palette.mid());
            format.setTopMargin(space::normal);
            table->setFormat(format);
        }
    }
}

} // namespace

void ManualWindow::showFor(const QString& pageName, QWidget& window) {
    auto* manual = dynamic_cast<ManualWindow*>(window.findChild<QDialog*>("manualWindow"));
    if (manual == nullptr) {
        manual = new ManualWindow(&window);
    }
    const QMap<QString, QString> pathByPage{{"benchmark", "docs/measuring.md"},
                                            {"kernel", "docs/your-kernel.md"},
                                            {"application", "docs/profiling.md"},
                                            {"lessons", "docs/teaching.md"}};
    manual->showFile(pathByPage.value(pageName, "docs/tutorial.md"));
    manual->show();
    manual->raise();
    manual->activateWindow();
}

ManualWindow::ManualWindow(QWidget* parent) : QDialog(parent) {
    setObjectName("manualWindow");
    setWindowTitle("KernelScope manual");
    resize(1000, 680);
    for (const char* path : manualPages) {
        // A page's first line is its title, after "# ".
        auto* item = new QListWidgetItem(embeddedText(path).section('\n', 0, 0).mid(2), pages_);
        item->setData(Qt::UserRole, path);
    }
    pages_->setAccessibleName("Pages");
    pages_->setSpacing(2);
    text_->setObjectName("manualText");
    text_->setOpenLinks(false);
    text_->document()->setDocumentMargin(space::wide);
    search_->setObjectName("manualSearch");
    search_->setAccessibleName("Search");
    search_->setPlaceholderText("Search, then Enter");
    QWidget* side = widgetOf(columnOf({search_, {pages_, 1}}));
    side->setFixedWidth(13 * fontMetrics().height());
    QBoxLayout* row = rowOf({side, {text_, 1}});
    row->setContentsMargins(space::normal, space::normal, space::normal, space::normal);
    setLayout(row);

    connect(pages_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item != nullptr) {
            showFile(item->data(Qt::UserRole).toString());
        }
    });
    connect(text_, &QTextBrowser::anchorClicked, this, &ManualWindow::follow);
    connect(search_, &QLineEdit::returnPressed, this, &ManualWindow::findNext);
}

void ManualWindow::showFile(const QString& path, const QString& anchor) {
    path_ = path;
    const QString content = embeddedText(path);
    if (path.endsWith(".md")) {
        text_->setMarkdown(content);
        addPictures(*text_->document(), content, QFileInfo(path).path());
        loosen(*text_->document(), palette());
    } else {
        text_->setHtml("<pre>" + content.toHtmlEscaped() + "</pre>");
    }
    // A file that is no page of the manual leaves the list without a current entry.
    const auto* page = std::ranges::find(manualPages, path);
    const QSignalBlocker blocker(pages_);
    pages_->setCurrentRow(page == manualPages.end() ? -1 : static_cast<int>(page - manualPages.begin()));
    scrollToHeading(anchor);
}

void ManualWindow::scrollToHeading(const QString& anchor) {
    for (QTextBlock block = text_->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == anchor) {
            // Coming from the end puts the heading at the top of the view.
            text_->moveCursor(QTextCursor::End);
            text_->setTextCursor(QTextCursor(block));
            return;
        }
    }
    text_->moveCursor(QTextCursor::Start);
}

void ManualWindow::follow(const QUrl& link) {
    if (link.scheme().startsWith("http")) {
        QDesktopServices::openUrl(link);
        return;
    }
    QString path = path_;
    if (!link.path().isEmpty()) {
        path = QDir::cleanPath(QFileInfo(path_).path() + '/' + link.path());
    }
    const QFileInfo target(":/manual/" + path);
    if (target.isFile()) {
        showFile(path, link.fragment());
    } else if (target.isDir()) {
        path_ = path + '/';
        QString list;
        for (const QString& name : QDir(target.filePath()).entryList()) {
            list += QString("- [%1](%1)\n").arg(name);
        }
        text_->setMarkdown("# " + path + "\n\n" + list);
    }
}

void ManualWindow::findNext() {
    const QString wanted = search_->text().trimmed();
    if (wanted.isEmpty() || text_->find(wanted)) {
        return;
    }
    for (int step = 1; step <= pages_->count(); ++step) {
        const QListWidgetItem* page = pages_->item((pages_->currentRow() + step) % pages_->count());
        const QString path = page->data(Qt::UserRole).toString();
        if (embeddedText(path).contains(wanted, Qt::CaseInsensitive)) {
            showFile(path);
            text_->find(wanted);
            return;
        }
    }
    QToolTip::showText(search_->mapToGlobal(QPoint(0, search_->height())), "No page has that.", search_);
}

} // namespace kernelscope
