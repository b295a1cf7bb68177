#include "contest.hpp"
#include "measure/case_data.hpp"

#include "cases/catalogue.hpp"
#include "measure/job_validation.hpp"
#include "measure/sampling.hpp"

namespace kernelscope::bench {
namespace {

constexpr std::uint64_t samplesPerTurn = 3;

struct Entry {
    const Contender* contender;
    Result row;
    std::unique_ptr<Trial> trial; ///< Null if the contender cannot run the job.
    std::vector<double> samples;
    std::uint64_t answerBytes = 0;
    std::optional<std::string> fault;

    void check(JobData& data, StartState state, RunObserver& observer) {
        const Verdict verdict = JobValidation(*trial, data, contender->backend->info(), observer).run(state);
        answerBytes = verdict.answerBytes.front();
        if (verdict.fault) {
            fault = verdict.fault;
        }
    }
};

} // namespace

std::vector<Result> holdContest(const Job& job, std::span<const Contender> contenders, std::uint64_t rounds) {
    RunObserver nobody;
    CaseData data;
    data.switchTo(job.builtIn().problem);

    std::vector<Entry> entries;
    for (const Contender& contender : contenders) {
        Entry& entry = entries.emplace_back(Entry{&contender, Result::of(job, contender.backend->info())});
        try {
            entry.trial = contender.backend->prepare(job, entry.row, nobody);
            entry.trial->load(data.inputs());
            entry.check(data, stateBeforeTiming, nobody);
        } catch (const Unsupported& reason) {
            entry.row.fail(Status::Unsupported, reason.what());
            entry.trial.reset();
        } catch (const std::exception& error) { // One row's failure must not cost the whole table.
            entry.row.fail(Status::RuntimeError, error.what());
            entry.trial.reset();
        }
    }

    for (std::uint64_t round = 0; round < rounds; ++round) {
        for (Entry& entry : entries) {
            if (entry.trial) {
                std::ranges::copy(
                    takeSamples(*entry.trial, {.samples = samplesPerTurn}, {}, nobody).samplesUs,
                    std::back_inserter(entry.samples));
            }
        }
    }

    std::vector<Result> rows;
    for (Entry& entry : entries) {
        if (entry.trial) {
            entry.row.setTiming({entry.samples}, findCase(job.builtIn().problem.caseName)
                                                     .bytesMoved(job.builtIn().problem, entry.answerBytes));
            entry.row.clock = entry.contender->backend->usesHostClock() ? Clock::Host : Clock::Device;
            entry.check(data, stateOfSamples, nobody);
            entry.row.status = entry.fault ? Status::Mismatch : Status::Passed;
            entry.row.message = entry.fault.value_or(entry.row.message);
        }
        rows.push_back(entry.row);
    }
    return rows;
}

} // namespace kernelscope::bench
