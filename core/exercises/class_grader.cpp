#include "exercises/class_grader.hpp"

#include "base/language.hpp"
#include "base/tokens.hpp"
#include "formats/source_file.hpp"

#include <QFileInfo>
#include <QRegularExpression>
#include <QThread>

#include <filesystem>

namespace kernelscope {
namespace {

constexpr std::size_t mostFiles = 10'000;
constexpr int mostDesks = 8;

/// The first folder of a path that is relative to the class's folder, or else the file's name without
/// endings.
std::string studentOf(const QString& relativePath) {
    if (relativePath.contains('/')) {
        return relativePath.section('/', 0, 0).toStdString();
    }
    static const QRegularExpression sourceEnding(R"(\.cl(\.|$))", QRegularExpression::CaseInsensitiveOption);
    if (const qsizetype ending = relativePath.indexOf(sourceEnding); ending > 0) {
        return relativePath.left(ending).toStdString();
    }
    return QFileInfo(relativePath).completeBaseName().toStdString();
}

/// Why the file is not taken for an answer. Empty if it is. Its ending does not matter, since students'
/// editors and upload forms change endings.
std::string whySkipped(const std::string& path) {
    QFile file(QString::fromStdString(path));
    const QString name = QFileInfo(file).fileName();
    if (name.startsWith('.') || name.endsWith('~')) {
        return "it is a hidden file or a backup";
    }
    if (QFileInfo(file).isDir()) {
        return "it is a folder that is empty or cannot be read, or a link to one";
    }
    if (hasSourceEnding(path) || !file.open(QIODevice::ReadOnly)) {
        return "";
    }
    const QByteArray opening = file.read(4 * KiB);
    if (opening.startsWith("PK") && name.endsWith(".zip", Qt::CaseInsensitive)) {
        return "it is a ZIP archive; unpack it, and grade again";
    }
    const bool isUtf16 = opening.startsWith("\xFF\xFE") || opening.startsWith("\xFE\xFF");
    if ((opening.contains('\0') && !isUtf16) || std::cmp_greater(file.size(), maxSourceBytes)) {
        return "it is not a kernel's source";
    }
    const std::string text = readAnswer(path).text;
    const std::vector<std::string_view> tokens = tokensOf(text);
    const auto startsKernel = [](std::string_view token, std::string_view next) {
        return isAmong(token, {"kernel", "__kernel", "KERNEL"}) && isAmong(next, {"void", "__attribute__"});
    };
    if (exerciseNamedIn(text).empty() && std::ranges::adjacent_find(tokens, startsKernel) == tokens.end()) {
        return "it holds no kernel";
    }
    return "";
}

/// Adds all that lies in the folder, apart from the folders that it looks into. Links to folders are
/// followed only at the top, where they stand for students.
void addFilesOf(const std::filesystem::path& folder, bool isTop, std::vector<std::filesystem::path>& found) {
    const std::size_t countBefore = found.size();
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
        if (found.size() > mostFiles) {
            return;
        }
        if (!entry.is_directory(ignored) || (entry.is_symlink(ignored) && !isTop)) {
            found.push_back(entry.path());
        } else if (entry.path().filename() != ".git") { // A student's repository is not hundreds of answers.
            addFilesOf(entry.path(), /*isTop=*/false, found);
        }
    }
    if (found.size() == countBefore && !isTop) { // It is empty, or cannot be read.
        found.push_back(folder);
    }
}

/// The students of whom every file was skipped. A hidden file makes nobody a student.
std::size_t countNamesWithoutAnswer(std::span<const GradeRow> rows) {
    std::set<std::string> names;
    for (const GradeRow& row : rows) {
        if (row.verdict == verdicts::skipped && !QFileInfo(QString::fromStdString(row.file)).isHidden()) {
            names.insert(row.student);
        }
    }
    for (const GradeRow& row : rows) {
        if (row.verdict != verdicts::skipped) {
            names.erase(row.student);
        }
    }
    return names.size();
}

} // namespace

std::vector<GradeRow> submissionsIn(const std::vector<std::string>& paths) {
    std::vector<GradeRow> rows;
    for (const std::string& path : paths) {
        const QFileInfo given(QString::fromStdString(path));
        if (given.isFile()) {
            rows.push_back({.file = path, .student = studentOf(given.fileName())});
            continue;
        }
        std::vector<std::filesystem::path> found;
        addFilesOf(path, /*isTop=*/true, found);
        if (found.empty()) {
            throw InputError("{} is neither a file nor a folder with files", excerpt(path));
        }
        if (found.size() > mostFiles) {
            throw InputError("{} holds more than the limit of {} files", path, withThousands(mostFiles));
        }
        std::ranges::sort(found);
        for (const std::filesystem::path& file : found) {
            // A name that is not UTF-8 gets replacement characters here, and its file is then unreadable.
            rows.push_back({.file = QString::fromStdString(file).toStdString(),
                            .student = studentOf(QString::fromStdString(file.lexically_relative(path)))});
        }
    }
    return rows;
}

void ClassGrader::start(std::vector<GradeRow> rows, std::optional<Exercise> exercise,
                        const GradingOptions& options) {
    rows_ = std::move(rows);
    exercise_ = std::move(exercise);
    options_ = options;
    nextRow_ = 0;
    failure_.reset();
    isRunning_ = true;
    deskCount_ = 1;
    if (!options.device.isGpu) {
        deskCount_ = static_cast<std::size_t>(std::min(QThread::idealThreadCount(), mostDesks));
    }
    while (desks_.size() < deskCount_) {
        Desk& desk = desks_.emplace_back();
        connect(&desk.grader, &Grader::finished, this, [this, &desk] {
            if (!desk.grader.grade().wasCancelled()) {
                record(desk.row, desk.grader.grade());
            }
            QMetaObject::invokeMethod(this, &ClassGrader::handOutWork, Qt::QueuedConnection);
        });
        connect(&desk.grader, &Grader::failed, this, [this](const Diagnostic& error) {
            failure_ = error;
            cancel();
        });
    }
    QMetaObject::invokeMethod(this, &ClassGrader::handOutWork, Qt::QueuedConnection);
}

void ClassGrader::cancel() {
    nextRow_ = rows_.size();
    for (Desk& desk : desks_) {
        desk.grader.cancel();
    }
    QMetaObject::invokeMethod(this, &ClassGrader::handOutWork, Qt::QueuedConnection);
}

void ClassGrader::handOutWork() {
    bool isAnyBusy = false;
    for (std::size_t index = 0; index < deskCount_; ++index) {
        Desk& desk = desks_[index];
        while (!desk.grader.isRunning() && nextRow_ < rows_.size()) {
            const std::size_t row = nextRow_;
            ++nextRow_;
            if (const auto grade = begin(row, desk)) {
                record(row, *grade);
            }
        }
        isAnyBusy = isAnyBusy || desk.grader.isRunning();
    }
    if (isRunning_ && !isAnyBusy) {
        isRunning_ = false;
        emit finished();
    }
}

std::optional<Grade> ClassGrader::begin(std::size_t row, Desk& desk) {
    AnswerFile answer;
    if (QString::fromStdString(rows_[row].file).contains(QChar::ReplacementCharacter)) {
        return Grade{.verdict = verdicts::unreadable, .message = "its name is not in UTF-8; rename it"};
    }
    try {
        if (const std::string reason = whySkipped(rows_[row].file); !reason.empty()) {
            return Grade{.verdict = verdicts::skipped, .message = reason};
        }
        answer = readAnswer(rows_[row].file);
    } catch (const InputError& error) {
        return Grade{.verdict = verdicts::unreadable, .message = error.what()};
    }
    const std::optional<Exercise> exercise =
        exercise_ ? editionFor(*exercise_, answer.text) : builtInExerciseOf(answer.text);
    if (!exercise) {
        return Grade{.verdict = verdicts::unreadable,
                     .message = "no \"// Exercise:\" line names a built-in exercise, so choose its exercise"};
    }
    rows_[row].exercise = exercise->key();
    rows_[row].bestVariant = exercise->facts.solution.text;
    rows_[row].device = options_.device.name;
    desk.row = row;
    try {
        desk.grader.start(*exercise, answer, options_);
    } catch (const InputError& error) {
        failure_ = error.diagnostic();
        cancel();
    }
    return std::nullopt;
}

void ClassGrader::record(std::size_t row, const Grade& grade) {
    rows_[row].take(grade);
    emit graded(row, grade);
}

std::string summaryOf(std::span<const GradeRow> rows) {
    const auto countOf = [&](const std::string& verdict) {
        return static_cast<std::size_t>(std::ranges::count(rows, verdict, &GradeRow::verdict));
    };
    const std::size_t skipped = countOf(verdicts::skipped);
    const std::size_t ungraded = countUngraded(rows);
    std::string summary =
        fmt::format("{} of {} passed", countOf(nameOf(Status::Passed)), rows.size() - skipped - ungraded);
    if (skipped > 0) {
        summary += fmt::format("; {} skipped", counted(skipped, "other file was", "other files were"));
    }
    if (const std::size_t names = countNamesWithoutAnswer(rows); names > 0) {
        summary += fmt::format(", which leaves {} without an answer", counted(names, "name"));
    }
    if (const std::size_t exercises = countExercises(rows); exercises > 1) {
        summary += fmt::format("; they are answers to {} different exercises", exercises);
    }
    return summary;
}

std::size_t countUngraded(std::span<const GradeRow> rows) {
    return static_cast<std::size_t>(std::ranges::count_if(rows, [](const GradeRow& row) {
        return row.verdict.empty() || row.verdict == nameOf(Status::Cancelled);
    }));
}

std::size_t countExercises(std::span<const GradeRow> rows) {
    std::set<std::string> exercises;
    for (const GradeRow& row : rows) {
        exercises.insert(row.exercise);
    }
    exercises.erase("");
    return exercises.size();
}

} // namespace kernelscope

#include "moc_class_grader.cpp"
