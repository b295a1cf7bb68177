#pragma once

#include "kernel/argument_table.hpp"
#include "style/text_label.hpp"

#include <QFormLayout>
#include <QMap>

namespace kernelscope {

/// Splits "TILE=8, 16 W=64" into "TILE=8, 16" and "W=64". It cuts only before a NAME=, since a list of values
/// can contain commas and spaces too.
QStringList splitAssignments(const QString& text);

/// A form that describes a job for one kernel of a source. It starts with the job that draftJob() guesses
/// from the kernel's arguments.
class JobForm : public QWidget {
    Q_OBJECT

public:
    JobForm();

    /// The text of each field, by its name.
    using Entries = QMap<QString, QString>;

    /// Empties the form for another source. `size` replaces the draft's guess for n, unless it is empty.
    void reset(const QString& sourceName, const QString& size);
    void setSourceName(const QString& name) { sourceName_ = name; }
    /// Chooses these two once setKernels() lists them.
    void prefer(const QString& kernel, const QString& reference);
    [[nodiscard]] Entries entries() const;
    void restore(const Entries& entries);
    /// Opens the list of reference kernels.
    void offerReferences();
    void setReference(const QString& name);
    [[nodiscard]] QString reference() const { return reference_->currentText(); }
    [[nodiscard]] QString kernel() const { return kernel_->currentText(); }
    /// Lists the source's kernels. What the user typed stays if the chosen kernel's arguments are unchanged.
    void setKernels(const std::vector<KernelSignature>& kernels, const CustomSource& source);
    [[nodiscard]] bool hasKernels() const { return !kernels_.empty(); }

    /// The contents of the Parameters field. Throws InputError.
    [[nodiscard]] std::vector<JobAxis> parameters() const;
    /// The job that the whole form describes. Throws InputError.
    [[nodiscard]] JobFile job() const;
    [[nodiscard]] std::string buildOptions() const { return options_->text().toStdString(); }

signals:
    void edited();
    /// The source should be compiled again, to list its kernels.
    void kernelsWanted();

private:
    /// The fields for X, Y and Z.
    using XyzFields = std::array<QLineEdit*, 3>;

    QLineEdit* makeField(const QString& name, const QString& placeholder, const QString& help);
    void addRow(const QString& label, const QWidgetList& fields);
    /// Adds a row of two fields, each with its own label.
    void addPair(const QString& leftLabel, QWidget* left, const QString& rightLabel, QWidget* right);
    /// Adds a row with fields for X, Y and Z.
    XyzFields addXyzRow(const QString& name, const QString& label, const QString& defaultX,
                        const QString& help);
    [[nodiscard]] QWidgetList allFields() const;
    /// Fills in the sizes, the grid and the arguments with a guess for the chosen kernel.
    void showDraft();
    /// Updates the "In CUDA" row from the grid and the group.
    void showCudaLaunch();

    /// The source's file name. The job names it without a folder, since the job is to lie beside it.
    QString sourceName_;
    /// The `size` that was passed to reset().
    QString givenSize_;
    std::vector<KernelSignature> kernels_;
    CustomSource source_;
    /// The declarations of the arguments that `arguments_` has rows for.
    std::string shownDeclarations_;

    QFormLayout* form_ = new QFormLayout(this);
    QComboBox* kernel_ = new QComboBox;
    QComboBox* reference_ = new QComboBox;
    QLineEdit* tolerance_;
    QLineEdit* parameters_;
    QLineEdit* constraints_;
    QLineEdit* options_;
    QLineEdit* size_;
    QLineEdit* bytes_;
    QLineEdit* flops_;
    QLabel* launch_ = remark({}, "formLaunch"); ///< The text of the "In CUDA" row.
    XyzFields grid_{};
    XyzFields group_{};
    ArgumentTable* arguments_ = nullptr;
};

} // namespace kernelscope
