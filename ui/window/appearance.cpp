#include "window/appearance.hpp"

#include "style/theme.hpp"
#include "widgets/layouts.hpp"

#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>

namespace kernelscope {
namespace {

constexpr auto themeKey = "v1/theme";
constexpr auto geometryKey = "v1/geometry";
constexpr auto pageKey = "v1/page";

QString keyOf(const Splitter& splitter) {
    return "v1/splitters/" + splitter.objectName();
}

} // namespace

Appearance::Appearance(QMainWindow& window, Workspace& workspace, PageStack& pages)
    : window_(window), pages_(pages), present_(*workspace.commands[Command::Present]) {
    // An offer says what a command does, and optionally when it is enabled. With a null page, it holds on
    // every page.
    Commands& commands = workspace.commands;
    present_.setCheckable(true);
    connect(&present_, &QAction::toggled, this, &Appearance::setPresenting);
    // The `toggled` signal does the work. A command without an offer is disabled, so this one gets an empty
    // one.
    commands.offer(/*page=*/nullptr, Command::Present, [] {});
    // Esc is also the key of Cancel. While there is a run to cancel, Esc only cancels it, and presenting goes
    // on.
    commands.offer(
        /*page=*/nullptr, Command::EndPresenting, [this] { present_.setChecked(false); },
        [this, &commands] { return present_.isChecked() && !commands[Command::Cancel]->isEnabled(); });
    commands.offer(/*page=*/nullptr, Command::LargerText, [this] { scaleText(chosenTextScale() + 0.1); });
    commands.offer(/*page=*/nullptr, Command::SmallerText, [this] { scaleText(chosenTextScale() - 0.1); });
    commands.offer(/*page=*/nullptr, Command::UsualText, [this] { scaleText(1); });
    commands.offer(/*page=*/nullptr, Command::ResetLayout, [this] {
        for (Splitter* splitter : window_.findChildren<Splitter*>()) {
            splitter->resetSizes();
        }
    });

    constexpr QSize usualSize(1280, 720);
    if (workspace.isUnattended) {
        window.resize(usualSize); // A screenshot depends on neither the screen nor the saved layout.
    } else {
        window.resize(usualSize.boundedTo(window.screen()->availableSize()));
        restore();
    }
}

void Appearance::addThemeMenu(QMenu& parent) {
    QMenu& menu = *parent.addMenu("&Theme");
    auto* group = new QActionGroup(&menu);
    const QString saved = QSettings().value(themeKey, "system").toString();
    for (const auto& [text, theme] :
         {std::pair("&System", Theme::System), {"&Light", Theme::Light}, {"&Dark", Theme::Dark}}) {
        // "&Light" is stored as "light".
        const QString name = QString(text).mid(1).toLower();
        QAction* action = menu.addAction(text, this, [name, chosen = theme] {
            QSettings().setValue(themeKey, name);
            applyTheme(chosen);
        });
        action->setObjectName(name);
        group->addAction(action);
        action->setCheckable(true);
        if (name == saved) {
            action->setChecked(true);
            applyTheme(theme);
        }
    }
}

QString Appearance::lastPage() {
    return QSettings().value(pageKey).toString();
}

void Appearance::restore() {
    const QSettings settings;
    window_.restoreGeometry(settings.value(geometryKey).toByteArray());
    for (Splitter* splitter : window_.findChildren<Splitter*>()) {
        splitter->restoreSizes(settings.value(keyOf(*splitter)).toByteArray());
    }
}

void Appearance::save() {
    present_.setChecked(false);
    QSettings settings;
    settings.setValue(geometryKey, window_.saveGeometry());
    settings.setValue(pageKey, pages_.current().name());
    for (const Splitter* splitter : window_.findChildren<Splitter*>()) {
        if (splitter->isMovedByUser()) {
            settings.setValue(keyOf(*splitter), splitter->saveState());
        } else {
            settings.remove(keyOf(*splitter));
        }
    }
}

void Appearance::scaleText(double scale) {
    // chooseTextScale() stores the user's scale. applyTextScale() sets the fonts to that scale, multiplied by
    // its argument.
    chooseTextScale(scale);
    if (present_.isChecked()) {
        applyTextScale(presentingScale(window_.screen()->size()));
    } else {
        applyTextScale(1);
    }
}

void Appearance::setPresenting(bool isPresenting) {
    window_.menuBar()->setVisible(!isPresenting);
    window_.statusBar()->setVisible(!isPresenting);
    pages_.setPresenting(isPresenting);
    scaleText(chosenTextScale());
    window_.setWindowState(window_.windowState().setFlag(Qt::WindowFullScreen, isPresenting));
}

} // namespace kernelscope
