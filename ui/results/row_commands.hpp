#pragma once

#include "workspace/page.hpp"

namespace kernelscope {

/// Lets `page` offer the commands that act on one result: Edit source, Save dispatch, Keep, and the exports
/// of a trace and of T4, the results format of other autotuners. `selected` returns that result, or null.
void offerRowCommands(Page& page, const std::function<const Result*()>& selected);

/// Whether the row has the group and the wave that a dispatch file needs.
inline bool hasDispatch(const Result& row) {
    return row.group() && row.wave;
}

/// Lets `page` offer `command`, which calls `perform` with the selected result. The command is enabled only
/// while there is such a result and `applies` is true for it.
void offerForRow(Page& page, Command command, const std::function<const Result*()>& selected,
                 bool (*applies)(const Result&), const std::function<void(const Result&)>& perform);

} // namespace kernelscope
