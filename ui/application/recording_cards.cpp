#include "application/recording_cards.hpp"

#include "analysis/device_names.hpp"
#include "recording/control/recorded_run.hpp"
#include "style/words.hpp"

namespace kernelscope {

Card cardOfRecording(const OpenedRecording& opened) {
    Card card{.tone = Tone::Good,
              .status = "No costly habit",
              .subject = qt(opened.recording.commandLine()).left(120)};
    if (const std::string reason = whyNothingWasSeen(opened.recording); !reason.empty()) {
        card = Card::saying(Tone::Caution, "Nothing was recorded", qt(reason));
    } else if (!opened.findings.empty()) {
        card.tone = Tone::Caution;
        card.status = counted(opened.findings.size(), "finding");
    }
    for (const std::string& gap : opened.recording.gaps) {
        card.notes.push_back({"Incomplete", sentenceOf(gap), Tone::Caution});
    }
    for (const ProgramFinding& finding : opened.findings) {
        card.notes.push_back({qt(finding.headline), qt(finding.text())});
    }
    if (!opened.whole.kernels.empty()) {
        card.notes.push_back({.text = "Click a kernel, in the table or on the timeline, to capture it. You "
                                      "can then edit, check and tune it by itself.",
                              .tone = Tone::Neutral});
    }
    return card;
}

Card cardOfActivity(const OpenedRecording& opened, std::size_t index) {
    const Recording& recording = opened.recording;
    const Activity& activity = recording.activities.at(index);
    Card card{.status = qt(recording.titleOf(activity)), .subject = qt(recording.detailOf(activity))};
    if (activity.kind == ksr::Kind::Launch) {
        card.subject.prepend(qt("Launch " + withThousands(opened.numberOfLaunch(index)) + ": "));
    }
    if (activity.isTimed) {
        card.figures = {{qt(formatTime(activity.work.microseconds())), "on the device"}};
        card.notes.push_back(
            {"Device",
             qt(fmt::format("{} started it {} after the call.",
                            shortDeviceName(recording.queues[activity.queue].device),
                            formatTime(TimeSpan{activity.call.start, activity.work.start}.microseconds())))});
    } else if (activity.isCommand()) {
        card.notes.push_back(
            {.text = "The recording has no time for it on the device.", .tone = Tone::Caution});
    }
    if (activity.isTransfer() && activity.work.length() > 0) {
        card.figures.push_back(
            {qt(formatRounded(
                    static_cast<double>(activity.amount) / static_cast<double>(activity.work.length()), 3) +
                " GB/s"),
             "throughput"});
    } else {
        card.figures.push_back({qt(formatTime(activity.call.microseconds())), "in the call"});
    }
    const auto& [process, tid] = recording.threads[activity.thread];
    card.notes.push_back({"Call", qt(fmt::format("Thread {} of {} made it {} after the start{}.", tid,
                                                 recording.processes[process].name,
                                                 formatTime(TimeSpan{0, activity.call.start}.microseconds()),
                                                 activity.blocks ? ", and waited for it" : ""))});
    return card;
}

} // namespace kernelscope
