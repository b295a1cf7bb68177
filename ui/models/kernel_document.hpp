#pragma once

#include "formats/recovery_file.hpp"
#include "jobs/file/job_file.hpp"
#include "runs/run_options.hpp"

#include <QObject>
#include <QTimer>

namespace kernelscope {

/// The kernel that is being edited: a copy of a variant, or any source with its job file. It backs up unsaved
/// work for crash recovery, and reloads files that change on disk. Methods that open or save throw
/// InputError. A source that is opened without a job file gets its job from the "job form", a tab of fields
/// beside the editor.
class KernelDocument : public QObject {
    Q_OBJECT

public:
    struct File {
        /// The file's path, or the suggested one if it has not been saved yet. Empty if the document has no
        /// such file, as a copy of a variant has no job.
        QString path;
        QString text;
        /// The text as it was when it was last opened or saved.
        QString savedText;
        bool isOnDisk = false;

        [[nodiscard]] bool isModified() const { return text != savedText; }
        [[nodiscard]] QString name() const;
    };

    KernelDocument();

    /// Opens a copy of a variant with `text` as its source, or with the variant's own if `text` is empty.
    void openCopy(const std::string& caseAndVariant, const std::string& text = {});
    /// Opens a job file, a saved copy of a variant, or any other source. The last kind starts without a job.
    /// For `assignments`, see setAssignments().
    void open(File file, std::vector<std::string> assignments = {});
    /// Opens an exercise with `answer` in its starter's place.
    void openAnswer(File exercise, File answer);
    /// Opens a small kernel with its reference, which is in no file yet.
    void openNew();
    static File read(const QString& path);
    /// Whether the name is that of a source or a job file.
    static bool opens(const QString& path);
    void close();
    /// Starts backing up unsaved work. If nothing is open, restores a draft left by a crash and returns true.
    bool startRecovery();

    void setSourceText(const QString& text);
    void setJobText(const QString& text);
    /// Each assignment is NAME=VALUES, and replaces the job file's values for that size or parameter.
    void setAssignments(std::vector<std::string> assignments);
    /// Replaces the job file's group, as --group does. An empty text leaves it to the job.
    void setGroup(std::string group);
    /// The job form calls setDraftJob() with its job, or setProblem() if its fields are invalid.
    /// `isUsersWork` makes the job count as an unsaved change.
    void setDraftJob(const JobFile& job, bool isUsersWork);
    void setProblem(std::optional<Diagnostic> problem);
    void saveSource(const QString& path);
    /// Saving to another folder adjusts the job's relative paths.
    void saveJob(const QString& path);
    /// Turns the text of a job into that of a job which lies at another path.
    using JobMover = std::function<QString(const QString& jobText)>;
    /// Saves the source under another name, and the job, if there is one, as one that names the new source.
    /// The old files stay as they are. Returns what has been done to the job's text.
    JobMover saveAs(const QString& sourcePath, const QString& jobPath);

    [[nodiscard]] bool isOpen() const { return !source_.path.isEmpty() || !job_.path.isEmpty(); }
    [[nodiscard]] bool isModified() const { return source_.isModified() || job_.isModified(); }
    /// "CASE:NAME" for a copy of a variant, otherwise empty.
    [[nodiscard]] const std::string& variant() const { return variant_; }
    [[nodiscard]] const File& source() const { return source_; }
    [[nodiscard]] const File& job() const { return job_; }
    /// Empty if there is no job, or its text has an error.
    [[nodiscard]] std::optional<JobFile> parsedJob() const;
    /// Whether the job is an exercise. It stays one while its text has an error.
    [[nodiscard]] bool isExercise() const { return isExercise_; }
    /// Why the job form has given no job: it has not been filled in yet, or a field is invalid. An error in a
    /// job file's text is not reported here.
    [[nodiscard]] const std::optional<Diagnostic>& problem() const { return problem_; }
    [[nodiscard]] const std::vector<std::string>& assignments() const { return assignments_; }
    [[nodiscard]] const std::string& group() const { return group_; }
    /// A text that changes whenever one of the kernel's code files changes on disk. Those are the
    /// included files, the job's other sources and its Python files.
    [[nodiscard]] QString includesState() const;

    /// Returns `options` adjusted to run this kernel, including its unsaved edits. A copy of a variant
    /// retains the other options. For a job file, only the devices, the sizes, the seed, the comment, the
    /// tolerance and the timing options are passed on.
    [[nodiscard]] RunOptions applyTo(RunOptions options) const;

signals:
    /// Another kernel was opened, or this one was closed.
    void replaced();
    void changed();
    /// Another program saved one of the kernel's files, and the document has reloaded it.
    void changedOnDisk();
    void warned(const QString& warning);

private:
    void replace(std::string variant, File source, File job);
    /// Rewrites the paths in a job's text for a job at `jobPath`, whose edited source is at `sourcePath`.
    [[nodiscard]] JobMover moverTo(const QString& sourcePath, const QString& jobPath) const;
    void writeJob(const QString& path, const QString& text);
    /// Schedules a backup of the unsaved work, and emits changed().
    void noteEdit();
    /// The path of the last source that the job names, which is the one to edit. Empty if there is no job, or
    /// its text has an error.
    [[nodiscard]] QString sourcePathOfJob() const;
    /// Opens the source that the job names, unless the open one has unsaved edits or answers an exercise.
    void followJobsSource();
    /// Lists the kernel's code files again, and takes the present state of the disk as the unchanged one.
    void watchIncludes();
    /// A text that changes whenever the source, the job or an included file changes on disk.
    [[nodiscard]] QString diskState() const;
    /// Reloads the files if diskState() has changed.
    void pollDisk();
    /// Writes the backup of unsaved work, or deletes it if all is saved.
    void updateBackup();

    std::string variant_;
    File source_;
    File job_;
    std::vector<std::string> assignments_;
    std::string group_;
    std::optional<Diagnostic> problem_;
    bool isExercise_ = false;

    /// The paths of the kernel's code files. The edited source may be among them.
    QStringList includes_;
    QString diskState_; ///< The value of diskState() when the files were last read.
    QTimer diskTimer_;
    std::unique_ptr<RecoveryFile> backup_; ///< The backup of unsaved work. Null before startRecovery().
    QTimer backupTimer_;
};

} // namespace kernelscope
