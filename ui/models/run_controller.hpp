#pragma once

#include "analysis/tally.hpp"
#include "models/results_model.hpp"
#include "setup/run_options.hpp"
#include "setup/run_outputs.hpp"

#include <QElapsedTimer>

namespace kernelscope {

/// One run after another: from the options, through the queue, into the results.
class RunController : public QObject {
    Q_OBJECT

public:
    explicit RunController(ResultsModel& results);

    void start(const RunOptions& options, const std::vector<DeviceInfo>& devices,
               const OutputOptions& outputs);
    void cancel();

    [[nodiscard]] bool isRunning() const { return preparation_ != nullptr || queue_.isRunning(); }
    [[nodiscard]] const Tally& tally() const { return tally_; }

signals:
    /// `total` is 0 while the input is being read.
    void progressed(int done, int total, const QString& status);
    /// A row was added that no file holds.
    void measured();
    void warned(const std::string& warning);
    void failed(const std::string& message);
    /// After every start(), also one that failed.
    void finished(const QString& status);

private:
    void launch(std::vector<Batch> batches, const OutputOptions& outputs);
    void abandon(const std::string& message);
    void finish();
    [[nodiscard]] QString withComment(const std::string& status) const;

    ResultsModel& results_;
    JobQueue queue_;
    QObject* preparation_ = nullptr; ///< Owns the reading of the input, which is dropped along with it.
    std::unique_ptr<RunOutputs> outputs_;
    bool writesCsv_ = false;
    Tally tally_;
    QElapsedTimer elapsed_;
    std::string comment_;
};

} // namespace kernelscope
