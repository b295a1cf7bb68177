#pragma once

#include "base/errors.hpp"

#include <QFutureWatcher>
#include <QtConcurrent/QtConcurrentRun>

#include <memory>
#include <optional>

namespace kernelscope {

/// Runs `work` on another thread, so that a large file does not freeze the window. Then calls `done` with the
/// result, or `failed` with the error, on this thread. Calls neither if `context` has been destroyed.
template <typename Work, typename Done, typename Failed>
void inBackground(QObject* context, Work work, const Done& done, const Failed& failed) {
    struct Outcome {
        std::optional<std::invoke_result_t<Work>> value;
        Diagnostic error;
    };
    const auto outcome = std::make_shared<Outcome>();
    auto* watcher = new QFutureWatcher<void>(context);
    QObject::connect(watcher, &QFutureWatcherBase::finished, context, [=] {
        watcher->deleteLater();
        if (auto& value = outcome->value) {
            done(std::move(*value));
        } else {
            failed(outcome->error);
        }
    });
    watcher->setFuture(QtConcurrent::run([outcome, work = std::move(work)] {
        try {
            outcome->value = work();
        } catch (const Error& error) {
            outcome->error = error.diagnostic();
        } catch (const std::exception& error) {
            outcome->error = {error.what()};
        }
    }));
}

} // namespace kernelscope
