#include "kernel/edit_history.hpp"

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

QString EditHistory::nameFor(const QString& source, bool isTuning) const {
    const qsizetype number = sources_.contains(source) ? sources_.indexOf(source) : sources_.size();
    const QString edit = number == 0 ? "Original" : QString("Edit %1").arg(number);
    const auto runs =
        std::ranges::count_if(texts_, [&](const auto& entry) { return entry.second.source == source; });
    if (isTuning) {
        return edit + ", tuned";
    }
    return runs == 0 ? edit : QString("%1, run %2").arg(edit).arg(runs + 1);
}

const KernelText* EditHistory::textOf(std::size_t run) const {
    const auto entry = texts_.find(run);
    return entry == texts_.end() ? nullptr : &entry->second;
}

} // namespace kernelscope
