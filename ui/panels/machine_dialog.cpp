#include "panels/machine_dialog.hpp"

#include "model/errors.hpp"
#include "style/plain_text.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace kernelscope {

MachineDialog::MachineDialog(QWidget* parent) : QDialog(parent) {
    setWindowTitle("Add machine");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(this);
    const auto addField = [form](const QString& name, const char* label, const char* example) {
        auto* field = new QLineEdit(QSettings().value("v1/" + name).toString());
        field->setObjectName(name);
        field->setPlaceholderText(example);
        field->setMinimumWidth(45 * field->fontMetrics().averageCharWidth());
        form->addRow(label, field);
        return field;
    };
    QLabel* help = plainLabel("machineHelp");
    help->setText("KernelScope starts its worker behind this command, so the other machine needs KernelScope "
                  "but no server. Log in with a key or an agent.");
    form->addRow(help);
    QLineEdit* launcher = addField("launcher", "&Launcher", "ssh gpu1    or    srun --gpus=1");
    QLineEdit* workerPath = addField("workerPath", "&Worker's path", "as on this machine, or on its PATH");
    QLabel* mistake = plainLabel("machineMistake");
    form->addRow(mistake);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText("Connect");
    form->addRow(buttons);
    launcher->selectAll();

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [=, this] {
        try {
            const Route route =
                routesOf({launcher->text().toStdString()}, {workerPath->text().trimmed().toStdString()})
                    .front();
            if (route.isLocal()) {
                throw InputError("Give a command, such as ssh gpu1.");
            }
            for (const QLineEdit* field : {launcher, workerPath}) {
                QSettings().setValue("v1/" + field->objectName(), field->text());
            }
            accept();
            emit chosen(route);
        } catch (const InputError& error) {
            mistake->setText(QString(error.what()).remove("--launcher: "));
        }
    });
}

} // namespace kernelscope
