#include "kernel/edit_history.hpp"

#include "base/errors.hpp"

#include <algorithm>

namespace kernelscope {

void EditHistory::start(const QString& original) {
    sources_ = {original};
    texts_.clear();
}

void EditHistory::add(std::size_t run, const KernelText& text) {
    if (!sources_.contains(text.source)) {
        sources_.append(text.source);
    }
    texts_[run] = text;
}

void EditHistory::moveTo(const QString& sourcePath, const std::function<QString(const QString&)>& moveJob) {
    for (auto& [run, text] : texts_) {
        text.sourcePath = sourcePath;
        try {
            if (!text.job.isEmpty()) {
                text.job = moveJob(text.job);
            }
        } catch (const InputError&) {
            continue;
        }
    }
}

QString EditHistory::nameFor(const QString& source, bool isTuning) const {
    qsizetype number = sources_.indexOf(source);
    if (number < 0) {
        number = sources_.size(); // The number that add() will give it.
    }
    QString name = "Original";
    if (number > 0) {
        name = QString("Edit %1").arg(number);
    }
    const auto earlierRuns =
        std::ranges::count_if(texts_, [&](const auto& entry) { return entry.second.source == source; });
    if (isTuning) {
        name += ", tuned";
    } else if (earlierRuns > 0) {
        name += QString(", run %1").arg(earlierRuns + 1);
    }
    return name;
}

const KernelText* EditHistory::textOf(std::size_t run) const {
    const auto entry = texts_.find(run);
    if (entry == texts_.end()) {
        return nullptr;
    }
    return &entry->second;
}

} // namespace kernelscope
