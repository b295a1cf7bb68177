#include "models/kernel_document.hpp"

#include "base/includes.hpp"
#include "base/language.hpp"
#include "cases/catalogue.hpp"
#include "formats/files.hpp"
#include "formats/job_names.hpp"
#include "formats/json_reader.hpp"
#include "formats/json_writer.hpp"
#include "formats/source_file.hpp"
#include "jobs/file/job_loader.hpp"
#include "jobs/file/job_toml.hpp"
#include "plan/kernel_source.hpp"
#include "style/plain_text.hpp"

#include <QDateTime>
#include <QDir>

namespace kernelscope {
namespace {

using File = KernelDocument::File;

// A draft is the JSON file that backs up the open kernel's unsaved work. The draft job of setDraftJob() is
// something else: a job that the form has made.
constexpr int draftSchema = 1;

File readFile(const QString& path, std::uint64_t maxBytes) {
    const QString text = qt(readTextFile(path.toStdString(), maxBytes));
    return {.path = QDir::cleanPath(path), .text = text, .savedText = text, .isOnDisk = true};
}

void writeDraftFile(JsonWriter& json, std::string_view name, const File& file) {
    QString path;
    if (!file.path.isEmpty()) {
        path = QFileInfo(file.path).absoluteFilePath();
    }
    json.beginObject(name);
    json.member("path", path.toStdString());
    json.member("text", file.text.toStdString());
    json.member("saved_text", file.savedText.toStdString());
    json.member("is_on_disk", file.isOnDisk);
    json.endObject();
}

std::string formatDraft(const std::string& variant, const File& source, const File& job) {
    JsonWriter json;
    json.beginObject();
    json.member("format", "kernelscope-draft");
    json.member("schema", draftSchema);
    json.member("variant", variant);
    writeDraftFile(json, "source", source);
    writeDraftFile(json, "job", job);
    json.endObject();
    return json.takeText();
}

/// Returns a null node if the draft cannot be read or is damaged.
JsonNode readDraft(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return {};
    }
    try {
        return parseJsonObject(file.readAll().toStdString());
    } catch (const InputError&) {
        return {};
    }
}

/// Reads what writeDraftFile() has written.
File fileIn(const JsonNode& node) {
    return {.path = qt(node["path"].text),
            .text = qt(node["text"].text),
            .savedText = qt(node["saved_text"].text),
            .isOnDisk = node["is_on_disk"].isTrue()};
}

/// A T1 file describes a job in the JSON format that other tuners use.
bool isJobPath(const QString& path) {
    return hasJobEnding(path.toStdString()) || isT1File(path.toStdString());
}

/// A text that changes whenever one of the files does.
QString stateOnDisk(const QStringList& paths) {
    QString state;
    for (const QString& path : paths) {
        const QFileInfo file(path);
        if (file.exists()) {
            state += QString("%1 %2;").arg(file.lastModified().toMSecsSinceEpoch()).arg(file.size());
        }
    }
    return state;
}

/// Reads the file again if it has changed on disk. Throws InputError if that would lose unsaved text.
void reloadIfChanged(File& file) {
    if (!file.isOnDisk) {
        return;
    }
    const File onDisk = readFile(file.path, maxSourceBytes);
    if (onDisk.savedText == file.savedText) {
        return;
    }
    if (file.isModified()) {
        throw InputError("{} has changed on disk. Your unsaved text stays; saving replaces the other",
                         file.name().toStdString());
    }
    file = onDisk;
}

} // namespace

QString File::name() const {
    return QFileInfo(path).fileName();
}

KernelDocument::KernelDocument() {
    // Poll the disk, because QFileSystemWatcher loses track of a file that an editor saves by replacing it.
    diskTimer_.callOnTimeout(this, &KernelDocument::pollDisk);
    diskTimer_.start(std::chrono::milliseconds(250));
    backupTimer_.setSingleShot(true);
    backupTimer_.setInterval(std::chrono::milliseconds(200));
    backupTimer_.callOnTimeout(this, &KernelDocument::updateBackup);
}

void KernelDocument::replace(std::string variant, File source, File job) {
    variant_ = std::move(variant);
    source_ = std::move(source);
    job_ = std::move(job);
    problem_.reset();
    isExercise_ = false;
    group_.clear();
    if (isOpen() && variant_.empty() && job_.path.isEmpty()) {
        problem_ = Diagnostic{"The kernel has no job yet."};
    }
    followJobsSource();
    watchIncludes();
    updateBackup();
    emit replaced();
    emit changed();
}

void KernelDocument::openCopy(const std::string& caseAndVariant, const std::string& text) {
    const Variant* variant = variantNamed(caseAndVariant);
    if (variant == nullptr) {
        throw InputError("this KernelScope has no variant {}", excerpt(caseAndVariant));
    }
    QString source = qt(text);
    if (text.empty()) {
        source = qt(editableSource(split(caseAndVariant, ':').front(), *variant));
    }
    const QString stem = qt(caseAndVariant).replace(':', '-');
    replace(caseAndVariant, {.path = stem + qt(openclC().ending), .text = source, .savedText = source}, {});
}

void KernelDocument::openAnswer(File exercise, File answer) {
    assignments_.clear();
    replace(/*variant=*/"", std::move(answer), std::move(exercise));
}

void KernelDocument::openNew() {
    const QString text = readFile(":/examples/new-kernel.cl", maxSourceBytes).text;
    assignments_.clear();
    replace(/*variant=*/"", {.path = "kernel" + qt(openclC().ending), .text = text, .savedText = text},
            /*job=*/{});
}

bool KernelDocument::opens(const QString& path) {
    return hasSourceEnding(path.toStdString()) || path.endsWith(".toml", Qt::CaseInsensitive) ||
           isT1File(path.toStdString());
}

KernelDocument::File KernelDocument::read(const QString& path) {
    return readFile(path, isJobPath(path) ? maxJobFileBytes : maxSourceBytes);
}

void KernelDocument::open(File file, std::vector<std::string> assignments) {
    assignments_ = std::move(assignments);
    if (isJobPath(file.path)) {
        replace(/*variant=*/"", /*source=*/{}, std::move(file)); // This also opens the job's source.
        return;
    }
    // The first line of a saved copy names its variant. With an unknown name, it opens as any other source.
    std::string variant = variantNamedIn(file.text.toStdString());
    if (variantNamed(variant) == nullptr) {
        variant.clear();
    }
    replace(variant, std::move(file), /*job=*/{});
}

void KernelDocument::close() {
    replace("", {}, {});
}

void KernelDocument::noteEdit() {
    if (!backupTimer_.isActive()) {
        backupTimer_.start();
    }
    emit changed();
}

void KernelDocument::setSourceText(const QString& text) {
    source_.text = text;
    noteEdit();
}

void KernelDocument::setJobText(const QString& text) {
    job_.text = text;
    followJobsSource();
    noteEdit();
}

void KernelDocument::setAssignments(std::vector<std::string> assignments) {
    assignments_ = std::move(assignments);
    emit changed();
}

void KernelDocument::setGroup(std::string group) {
    group_ = std::move(group);
    emit changed();
}

void KernelDocument::setDraftJob(const JobFile& job, bool isUsersWork) {
    const QString text = qt(formatJobFile(job));
    job_.path = QFileInfo(source_.path).dir().filePath(qt(job.name));
    job_.text = text;
    job_.isOnDisk = false;
    if (!isUsersWork) {
        job_.savedText = text; // A job that was only generated does not count as unsaved work.
    }
    setProblem(std::nullopt);
}

void KernelDocument::setProblem(std::optional<Diagnostic> problem) {
    problem_ = std::move(problem);
    noteEdit();
}

std::optional<JobFile> KernelDocument::parsedJob() const {
    try {
        return parseJobFileAt(job_.text.toStdString(), job_.path.toStdString());
    } catch (const InputError&) {
        return std::nullopt;
    }
}

QString KernelDocument::sourcePathOfJob() const {
    const auto job = parsedJob();
    if (!job) {
        return "";
    }
    return QDir::cleanPath(qt(pathBeside(job_.path.toStdString(), job->sources.back().text)));
}

void KernelDocument::followJobsSource() {
    if (const auto job = parsedJob()) {
        isExercise_ = job->exercise.has_value();
    }
    if (isExercise_ && !source_.path.isEmpty()) {
        return;
    }
    const QString path = sourcePathOfJob();
    if (QFileInfo(path).isFile() && path != source_.path && !source_.isModified()) {
        try {
            source_ = readFile(path, maxSourceBytes);
            watchIncludes();
        } catch (const InputError& error) {
            emit warned(error.what());
        }
    }
}

RunOptions KernelDocument::applyTo(RunOptions options) const {
    if (!isOpen()) {
        return options;
    }
    if (variant_.empty()) {
        // The job may have been edited to name another source. Pass on the editor's text only if it is that
        // of the job's source.
        std::optional<std::string> sourceText;
        if (sourcePathOfJob() == source_.path || isExercise_) {
            sourceText = source_.text.toStdString();
        }
        return {.devices = options.devices,
                .launchers = options.launchers,
                .workerPaths = options.workerPaths,
                .sizes = options.sizes,
                .seed = options.seed,
                .groups = group_,
                .comment = options.comment,
                .cache = options.cache,
                .samples = options.samples,
                .duration = options.duration,
                .copyBack = options.copyBack,
                .timeout = options.timeout,
                .rounds = options.rounds,
                .jobFile = job_.path.toStdString(),
                .assignments = assignments_,
                .tolerance = options.tolerance,
                .sourceText = sourceText,
                .jobText = job_.text.toStdString()};
    }
    options.cases = split(variant_, ':').front();
    options.variants = split(variant_, ':').back();
    options.source = source_.path.toStdString();
    options.sourceText = source_.text.toStdString();
    // Default to one size, larger than most caches, so that an edit gets quick feedback.
    if (options.sizes.empty() && options.input.empty()) {
        options.sizes = "2^24";
    }
    return options;
}

void KernelDocument::saveSource(const QString& path) {
    writeFileAtomically(path.toStdString(), source_.text.toStdString());
    source_ = {
        .path = QDir::cleanPath(path), .text = source_.text, .savedText = source_.text, .isOnDisk = true};
    watchIncludes();
    noteEdit();
}

KernelDocument::JobMover KernelDocument::moverTo(const QString& sourcePath, const QString& jobPath) const {
    if (jobPath != job_.path && isT1File(jobPath.toStdString())) {
        throw InputError("{} is a T1 file, and this job would replace it; choose another name",
                         jobPath.toStdString());
    }
    const auto absolute = [](const QString& path) {
        return QDir::cleanPath(QFileInfo(path).absoluteFilePath());
    };
    const QDir from = QFileInfo(job_.path).absoluteDir();
    const QDir to = QFileInfo(jobPath).absoluteDir();
    // The job's paths are relative to its folder.
    const auto movePath = [from, to, oldSource = absolute(source_.path),
                           newSource = absolute(sourcePath)](const std::string& path) {
        const QString file = QDir::cleanPath(from.absoluteFilePath(qt(path)));
        if (file == oldSource && newSource != oldSource) {
            return to.relativeFilePath(newSource).toStdString();
        }
        if (from == to) {
            return path;
        }
        return to.relativeFilePath(file).toStdString();
    };
    const bool changesNothing = from == to && absolute(source_.path) == absolute(sourcePath);
    return [movePath, changesNothing, name = job_.name().toStdString()](const QString& text) {
        if (changesNothing) {
            return text;
        }
        // inFile() adds the job's name to any error.
        return qt(inFile(name, [&] { return withPathsMoved(text.toStdString(), movePath); }));
    };
}

void KernelDocument::saveJob(const QString& path) {
    writeJob(path, moverTo(source_.path, path)(job_.text));
}

KernelDocument::JobMover KernelDocument::saveAs(const QString& sourcePath, const QString& jobPath) {
    const std::string oldPath = source_.path.toStdString();
    const FileContents includes = includesToCopy(readSource(oldPath, source_.text.toStdString()), oldPath,
                                                 QFileInfo(sourcePath).absolutePath().toStdString());
    // An exercise stays where it is, and only the answer is saved.
    if (job_.path.isEmpty() || isExercise_) {
        writeFiles(includes);
        saveSource(sourcePath);
        return std::identity();
    }
    if (isT1File(job_.path.toStdString())) {
        throw InputError(
            "{} is a T1 file, which cannot be saved under another name here; copy it and its source",
            job_.name().toStdString());
    }
    // Whatever can fail without writing comes first.
    JobMover mover = moverTo(sourcePath, jobPath);
    const QString jobText = mover(job_.text);
    requireWritable(jobPath.toStdString());
    writeFiles(includes);
    saveSource(sourcePath);
    writeJob(jobPath, jobText);
    return mover;
}

void KernelDocument::writeJob(const QString& path, const QString& text) {
    writeFileAtomically(path.toStdString(), text.toStdString());
    job_ = {.path = QDir::cleanPath(path), .text = text, .savedText = text, .isOnDisk = true};
    // Spell the source's path as the job now does, since the two are compared as text.
    if (QFileInfo(sourcePathOfJob()) == QFileInfo(source_.path)) {
        source_.path = sourcePathOfJob();
    }
    watchIncludes();
    noteEdit();
}

void KernelDocument::watchIncludes() {
    includes_.clear();
    try {
        const FileOrText source{source_.path.toStdString(), source_.text.toStdString()};
        // Without a valid job, use a stand-in with one unnamed source. The files that the editor's source
        // includes are then still found.
        const JobFile job = parsedJob().value_or(JobFile{.sources = {{}}});
        for (const std::string& path : codeFilesOf(job, job_.path.toStdString(), source)) {
            includes_.append(qt(path));
        }
    } catch (const InputError& error) {
        emit warned(error.what());
    }
    diskState_ = diskState();
}

QString KernelDocument::diskState() const {
    QStringList paths = includes_;
    for (const File* file : {&source_, &job_}) {
        if (file->isOnDisk) {
            paths.append(file->path);
        }
    }
    return stateOnDisk(paths);
}

QString KernelDocument::includesState() const {
    QStringList others = includes_;
    others.removeIf([this](const QString& path) { return QFileInfo(path) == QFileInfo(source_.path); });
    return stateOnDisk(others);
}

void KernelDocument::pollDisk() {
    if (!isOpen() || diskState() == diskState_) {
        return;
    }
    bool isUpToDate = true;
    for (File* file : {&job_, &source_}) {
        try {
            reloadIfChanged(*file);
        } catch (const InputError& error) {
            isUpToDate = false;
            emit warned(error.what());
        }
    }
    followJobsSource();
    watchIncludes();
    emit changed();
    if (isUpToDate) {
        emit changedOnDisk();
    }
}

void KernelDocument::updateBackup() {
    if (!backup_) {
        return;
    }
    if (!isModified()) {
        backup_->discard();
        return;
    }
    try {
        backup_->claim();
        writeFileAtomically(backup_->path().toStdString(), formatDraft(variant_, source_, job_));
    } catch (const InputError& error) {
        emit warned(QString("Unsaved work will not survive a crash: ") + error.what());
    }
}

bool KernelDocument::startRecovery() {
    const QString folder = recoveryFolder("drafts");
    backup_ = std::make_unique<RecoveryFile>(folder, ".json");
    // leftBehind() gives the backups of windows that have ended without saving. The restored one becomes this
    // document's backup.
    for (std::unique_ptr<RecoveryFile>& left : RecoveryFile::leftBehind(folder, ".json")) {
        const JsonNode draft = readDraft(left->path());
        if (!isOpen() && draft["schema"].text == std::to_string(draftSchema)) {
            backup_ = std::move(left);
            replace(draft["variant"].text, fileIn(draft["source"]), fileIn(draft["job"]));
            return true;
        }
    }
    return false;
}

} // namespace kernelscope

#include "moc_kernel_document.cpp"
