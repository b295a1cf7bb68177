#include "setup/machine_dialog.hpp"

#include "base/errors.hpp"
#include "style/plain_text.hpp"
#include "style/text_label.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace kernelscope {
namespace {

constexpr auto recentKey = "v1/machines";
constexpr int mostRecentRoutes = 10;

/// Reads the routes that were used before from the settings, the most recent first.
std::vector<Route> recentRoutes() {
    QSettings settings;
    const int count = std::clamp(settings.beginReadArray(recentKey), 0, mostRecentRoutes);
    std::vector<Route> routes;
    for (int index = 0; index < count; ++index) {
        settings.setArrayIndex(index);
        routes.push_back({settings.value("launcher").toString().toStdString(),
                          settings.value("worker").toString().toStdString()});
    }
    return routes;
}

/// Stores `latest` as the most recent route, in place of any earlier one with the same launcher.
void remember(const Route& latest) {
    std::vector<Route> routes = recentRoutes();
    std::erase_if(routes, [&](const Route& each) { return each.launcher == latest.launcher; });
    routes.insert(routes.begin(), latest);
    QSettings settings;
    settings.beginWriteArray(recentKey);
    for (int index = 0; const Route& route : routes) {
        settings.setArrayIndex(index);
        settings.setValue("launcher", qt(route.launcher));
        settings.setValue("worker", qt(route.workerPath));
        ++index;
    }
    settings.endArray();
}

} // namespace

MachineDialog::MachineDialog(const Route& suggestion, QWidget* parent) : QDialog(parent) {
    setWindowTitle("Add machine");
    setAttribute(Qt::WA_DeleteOnClose);
    // The launcher is typed into a drop-down list of the recent ones. Each entry keeps its worker's path as
    // its data, and choosing the entry fills that in.
    auto* recent = new QComboBox;
    recent->setEditable(true);
    recent->setCompleter(nullptr); // it would turn "ssh gpu1" into "ssh gpu10"
    recent->setInsertPolicy(QComboBox::NoInsert);
    recent->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    recent->setMinimumContentsLength(35);
    QLineEdit* launcher = recent->lineEdit();
    launcher->setObjectName("launcher");
    launcher->setPlaceholderText("ssh gpu1    or    srun --gpus=1");
    auto* workerPath = new QLineEdit;
    workerPath->setObjectName("workerPath");
    workerPath->setPlaceholderText("as on this machine, or on its PATH");
    for (const Route& route : recentRoutes()) {
        recent->addItem(qt(route.launcher), qt(route.workerPath));
    }
    if (suggestion.isLocal()) {
        launcher->setText(recent->currentText());
        workerPath->setText(recent->currentData().toString());
    } else {
        launcher->setText(qt(suggestion.launcher));
        workerPath->setText(qt(suggestion.workerPath));
    }
    connect(recent, &QComboBox::currentIndexChanged, this,
            [=] { workerPath->setText(recent->currentData().toString()); });

    auto* form = new QFormLayout(this);
    QLabel* help = plainLabel("machineHelp");
    help->setText("KernelScope starts its worker behind this command, so the other machine needs KernelScope "
                  "but no server. Log in with a key or an agent.");
    form->addRow(help);
    form->addRow("&Launcher", recent);
    form->addRow("&Worker's path", workerPath);
    auto* errorLabel = new TextLabel("machineMistake", TextStyle::Body, Tone::Bad);
    form->addRow(errorLabel);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText("Connect");
    form->addRow(buttons);
    launcher->selectAll();

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [=, this] {
        try {
            // routesOf() checks lists of launchers and paths, as the command line gives them. A route without
            // a launcher is local, which means this machine.
            const Route route =
                routesOf({launcher->text().toStdString()}, {workerPath->text().trimmed().toStdString()})
                    .front();
            if (route.isLocal()) {
                throw InputError("Give a command, such as ssh gpu1.");
            }
            remember(route);
            accept();
            emit chosen(route);
        } catch (const InputError& error) {
            errorLabel->setText(qt(error.diagnostic().text));
        }
    });
}

} // namespace kernelscope

#include "moc_machine_dialog.cpp"
