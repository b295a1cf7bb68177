#pragma once

#include "formats/recovery_file.hpp"
#include "jobs/file/job_file.hpp"
#include "runs/run_options.hpp"

#include <QObject>
#include <QTimer>

namespace kernelscope {

/// The kernel that is being edited: a copy of a variant, or any source with its job file. It keeps unsaved
/// work where a crash cannot take it, and follows changes on disk. What reads or writes throws InputError.
class KernelDocument : public QObject {
    Q_OBJECT

public:
    struct File {
        QString path; ///< Where it is, or the name that it would be saved under.
        QString text;
        QString savedText;
        bool isOnDisk = false;

        [[nodiscard]] bool isModified() const { return text != savedText; }
        [[nodiscard]] QString name() const;
    };

    KernelDocument();

    /// `text` is an earlier edit of it, or empty for the variant's own source.
    void openCopy(const std::string& caseAndVariant, const std::string& text = {});
    /// A job file, a copy that was saved, or any other source, which then has no job yet.
    void open(const QString& path, std::vector<std::string> assignments = {});
    void close();
    /// From now on, unsaved work is kept on disk. If nothing is open, opens what a crash left and tells so.
    bool startRecovery();

    void setSourceText(const QString& text);
    void setJobText(const QString& text);
    /// A job that the form made, or what keeps the form from making one.
    void setDraftJob(const JobFile& job, bool isUsersWork);
    void setProblem(std::optional<Diagnostic> problem);
    void saveSource(const QString& path);
    /// In another folder, the paths in it are adjusted.
    void saveJob(const QString& path);

    [[nodiscard]] bool isOpen() const { return !source_.path.isEmpty() || !job_.path.isEmpty(); }
    [[nodiscard]] bool isModified() const { return source_.isModified() || job_.isModified(); }
    /// "CASE:NAME" for a copy, else empty.
    [[nodiscard]] const std::string& variant() const { return variant_; }
    [[nodiscard]] const File& source() const { return source_; }
    [[nodiscard]] const File& job() const { return job_; }
    [[nodiscard]] const std::optional<Diagnostic>& problem() const { return problem_; }
    /// The setup's options, made to run this kernel as it stands in the editor.
    [[nodiscard]] RunOptions applyTo(RunOptions options) const;

signals:
    /// Another kernel, or none.
    void replaced();
    void changed();
    /// Another program saved one of its files, and the texts here are up to date.
    void changedOnDisk();
    void warned(const QString& warning);

private:
    void replace(std::string variant, File source, File job);
    void touch();
    [[nodiscard]] QString sourcePathOfJob() const;
    void followJobsSource();
    void watchIncludes();
    [[nodiscard]] QString diskState() const;
    void lookAtDisk();
    void keepDraft();

    std::string variant_;
    File source_;
    File job_;
    std::vector<std::string> assignments_;
    std::optional<Diagnostic> problem_;

    QStringList includes_;
    QString diskState_;
    QTimer diskTimer_;
    std::unique_ptr<RecoveryFile> draft_;
    QTimer draftTimer_;
};

} // namespace kernelscope
