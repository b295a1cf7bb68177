#include "start/start_page.hpp"

#include "models/examples.hpp"
#include "models/kernel_document.hpp"
#include "setup/device_panel.hpp"
#include "style/icons.hpp"
#include "widgets/layouts.hpp"

#include <QFileInfo>

namespace kernelscope {
namespace {

constexpr int widestContent = 1040;
constexpr int mostListedFiles = 7;

Panel* listPanel(const QString& title, QLayout* entries) {
    return new Panel(columnOf({heading(title), entries, BoxPart::gap()}), space::wide);
}

/// What the "Measure this device" tile says below its title.
QString overviewDescription(const DeviceModel& devices) {
    const std::vector<DeviceInfo> ticked = devices.ticked();
    if (ticked.empty() && devices.isListing()) {
        return "Looking for devices…";
    }
    if (ticked.empty()) {
        return "Tick a device first.";
    }
    // The first ticked device other than the host baseline, or else that baseline.
    const DeviceInfo device = devices.firstOpenclDevice().value_or(ticked.front());
    return QString(
               "Times five kernels on %1, checks every result, and sums them up in words. It takes ten to "
               "twenty seconds.")
        .arg(shortNameOf(device));
}

} // namespace

// From top to bottom: the logo and the title, the tile that measures the device, two rows of further tiles,
// and three panels with the devices, the examples and the recent files. In rowOf() and columnOf(), the number
// beside a part is its stretch factor, and the last argument is the spacing.
StartPage::StartPage(Workspace& workspace, QAction* application, QAction* lessons)
    : Page(workspace, "start", "Start", "home"), recent_(columnOf({}, 0)) {
    auto* logo = new QLabel;
    logo->setPixmap(applicationIcon().pixmap(52));
    Tile* measure =
        tileFor(action(Command::Overview), "Measure this device", /*description=*/{}, /*isPrimary=*/true);
    connect(&workspace.devices, &DeviceModel::changed, this,
            [measure, &workspace] { measure->setDescription(overviewDescription(workspace.devices)); });
    connect(&workspace.recentFiles, &RecentFiles::changed, this, &StartPage::listRecentFiles);
    listRecentFiles();

    auto* devices = new Panel(columnOf({new DevicePanel(workspace, /*hasRoom=*/true), BoxPart::gap()}));
    // The device panel's heading has a button, which brings its own margin. So the top and the right need
    // less.
    devices->setContentsMargins(space::wide, space::normal, space::normal, space::wide);
    QBoxLayout* titles = columnOf({heading("KernelScope", TextStyle::Figure),
                                   remark("Times OpenCL kernels, and checks that they are right.")},
                                  0);
    Tile* openKernel = tileFor(action(Command::OpenKernel), "Open a kernel",
                               "Time your own OpenCL, and see what each edit gains.");
    Tile* profile =
        tileFor(application, "Profile a program", "See where the time goes in any program that uses OpenCL.");
    Tile* openResults = tileFor(action(Command::OpenResults), "Open results",
                                "Plot a run that you have saved, or compare two.");
    Tile* learn =
        tileFor(lessons, "Lessons", "Learn or teach how a GPU works, with live runs and exercises.");
    Tile* compare = tileFor(action(Command::CompareDevices), "Compare devices",
                            "Set yours side by side, or against an H100, in one table.");
    Tile* portrait = tileFor(action(Command::Survey), "Make a portrait",
                             "Caches, bandwidth and arithmetic, in half a minute.");
    QWidget* content = widgetOf(columnOf(
        {rowOf({logo, {titles, 1}}, space::wide), measure,
         rowOf({{compare, 1}, {portrait, 1}, {openResults, 1}}, space::wide),
         rowOf({{openKernel, 1}, {profile, 1}, {learn, 1}}, space::wide),
         rowOf({{devices, 1}, {makeExamples(), 1}, {listPanel("Recent files", recent_), 1}}, space::wide)},
        space::wide));
    content->setMaximumWidth(widestContent);
    // With its large stretch factor, the content reaches its widest before the gaps beside it grow much.
    QWidget* centred = widgetOf(rowOf(
        {BoxPart::gap(), {columnOf({BoxPart::gap(), content, BoxPart::gap()}, 0), 100}, BoxPart::gap()}, 0));
    setLayout(columnOf({scrolling(centred)}));
    setFocusProxy(measure);
    // Ignore the panels' preferred widths, so that all three are equally wide whatever they list.
    for (Panel* panel : content->findChildren<Panel*>()) {
        panel->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
}

Tile* StartPage::tileFor(QAction* action, const QString& title, const QString& description, bool isPrimary) {
    auto* tile = new Tile(action->icon().name(), title, description, isPrimary);
    tile->setObjectName(action->objectName() + "Tile");
    connect(tile, &Tile::clicked, action, &QAction::trigger);
    connect(action, &QAction::enabledChanged, tile, &Tile::setEnabled);
    return tile;
}

QWidget* StartPage::makeExamples() {
    QBoxLayout* entries = columnOf({new ActionButton(action(Command::NewKernel))}, 0);
    for (const Example& example : allExamples()) {
        // installedPathOf() first copies the examples to the user's data folder. guarded() reports a failure
        // to do so.
        const auto open = [this, example] {
            workspace().commands.guarded([&] { emit workspace().fileWanted(installedPathOf(example)); });
        };
        const QString actionName = QString("start ") + example.file;
        entries->addWidget(new ActionButton(
            localAction(*this, actionName, /*iconName=*/"description", example.title, open)));
    }
    return listPanel("Examples", entries);
}

void StartPage::listRecentFiles() {
    emptyOut(*recent_);
    for (const QString& path : RecentFiles::paths().mid(0, mostListedFiles)) {
        const char* icon = KernelDocument::opens(path) ? "code" : "table_chart";
        QAction* open = localAction(*this, "recentFile", icon, /*text=*/{},
                                    [this, path] { emit workspace().fileWanted(path); });
        open->setIconText(QFileInfo(path).fileName());
        open->setToolTip(plainToolTip(path));
        auto* button = new ActionButton(open);
        open->setParent(button); // The action is then deleted with its button.
        recent_->addWidget(button);
    }
    if (recent_->count() == 0) {
        recent_->addWidget(remark("The kernels and results that you open are listed here. You can also drop "
                                  "a file on the window."));
    }
}

} // namespace kernelscope
