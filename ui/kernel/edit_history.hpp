#pragma once

#include <QMap>
#include <QString>
#include <QStringList>

#include <functional>
#include <map>

namespace kernelscope {

/// What the editor held at one moment.
struct KernelText {
    QString source;
    QString job;
    QString includesState; ///< Changes when a file that the source includes does.
    QString sourcePath;
    QMap<QString, QString> form; ///< The job form's fields. Empty unless the job came from the form.

    bool operator==(const KernelText&) const = default;
};

/// Remembers the text behind each run of the open kernel, and names the runs after their edits.
class EditHistory {
public:
    /// Forgets all runs and edits, and takes `original` as the unedited source.
    void start(const QString& original);
    /// Stores the run's text. A source that has not been seen before becomes the next edit.
    void add(std::size_t run, const KernelText& text);
    /// Makes the stored texts those of a source that has been saved under another name. `moveJob` may throw
    /// InputError for a job with a mistake, which then stays as it is.
    void moveTo(const QString& sourcePath, const std::function<QString(const QString&)>& moveJob);
    void forgetRuns() { start(original()); }

    /// The name for the next run of `source`: "Original", "Edit 3", "Edit 3, tuned", or "Edit 3, run 2" if
    /// that source has run before.
    [[nodiscard]] QString nameFor(const QString& source, bool isTuning) const;
    [[nodiscard]] QString original() const { return sources_.value(0); }
    /// Null for a run that is not of this kernel.
    [[nodiscard]] const KernelText* textOf(std::size_t run) const;

private:
    QStringList sources_;                     ///< By the edit's number. The original is number 0.
    std::map<std::size_t, KernelText> texts_; ///< By run.
};

} // namespace kernelscope
