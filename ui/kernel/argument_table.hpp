#pragma once

#include "jobs/file/job_file.hpp"
#include "model/kernel_signature.hpp"

#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>

namespace kernelscope {

/// The part of the job form with one row for each of a kernel's arguments. That form describes how to launch
/// a source that came without a job file. It starts from a "draft": a job that is guessed from the source.
class ArgumentTable : public QWidget {
    Q_OBJECT

public:
    /// The fields start with the values of `draft`, a job that launches `kernel` once.
    ArgumentTable(const KernelSignature& kernel, const JobFile& draft);

    /// Adds the buffers to the job, and the arguments to its launch. Throws InputError.
    void store(JobFile& job) const;

signals:
    void edited();

private:
    struct Row {
        std::string name;
        QLineEdit* amount; ///< A buffer's count or shape, or any other argument as a job file writes it.
        // These are null unless the argument is a buffer.
        QComboBox* role = nullptr;
        QComboBox* type = nullptr;
        QComboBox* data = nullptr;   ///< What fills the buffer: a kind of generated data, or a file.
        QLineEdit* expect = nullptr; ///< The file with the right output.
    };

    /// These two make a widget that emits edited(). Its object name starts with "job", by which JobForm finds
    /// it to store and restore its text.
    QLineEdit* makeField(const QString& name, const QString& help);
    QComboBox* makeChoice(const QString& name, const QStringList& items, const QString& chosen);
    // In these two, `line` is the row of `grid_` to fill.
    void addValueRow(const KernelSignature::Parameter& parameter, const JobArgument& draft, int line);
    void addBufferRow(const KernelSignature::Parameter& parameter, const JobBuffer& draft, int line);
    [[nodiscard]] static JobBuffer bufferOf(const Row& row);

    QGridLayout* grid_ = new QGridLayout(this);
    std::vector<Row> rows_;
};

} // namespace kernelscope
