#include "setup/dispatch_editor.hpp"

#include "formats/files.hpp"
#include "models/device_model.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "style/icons.hpp"
#include "style/text_label.hpp"
#include "style/words.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QFileDialog>
#include <QFontDatabase>
#include <QScopedValueRollback>

namespace kernelscope {
namespace {

constexpr auto fileFilter = "Dispatch files (*.dispatch *.txt);;All files (*)";

/// Returns the field's value, or nullopt if it holds several or does not parse. A dispatch file has only one
/// value for each setting, so such a field is left out of it.
template <typename Parse>
auto onlyValue(const QLineEdit& field, const Parse& parse) {
    std::optional<typename std::invoke_result_t<Parse, std::string>::value_type> only;
    try {
        if (const auto values = parse(field.text().toStdString()); values.size() == 1) {
            only = values.front();
        }
    } catch (const InputError&) {
        only.reset();
    }
    return only;
}

std::string fieldTextOf(const Extent& extent) {
    return formatExtent(extent);
}

std::string fieldTextOf(std::uint64_t count) {
    return fmt::to_string(count);
}

/// Shows a dispatch file's value in its field. If the file has none, the field is emptied, unless it holds
/// what a file cannot, such as a range.
template <typename Value, typename Parse>
void fillField(QLineEdit& field, const std::optional<Value>& value, const Parse& parse) {
    if (value) {
        field.setText(qt(fieldTextOf(*value)));
    } else if (onlyValue(field, parse)) {
        field.setText("");
    }
}

/// Returns one coloured paragraph of HTML.
QString verdictLine(Tone tone, const QString& symbol, const QString& text, const QPalette& palette) {
    return QString("<p style='margin:2px 0; white-space:pre-wrap; color:%1'>%2 %3</p>")
        .arg(toneColour(tone, palette).name(), symbol, text.toHtmlEscaped());
}

/// Says in HTML whether the device can launch the dispatches. It gives the first refusal, and the warnings of
/// the first launchable dispatch that has any.
QString verdictOf(const DeviceInfo& device, const std::vector<DispatchSettings>& dispatches,
                  const QPalette& palette) {
    std::vector<std::string> refusals;
    std::vector<std::string> warnings;
    for (const DispatchSettings& dispatch : dispatches) {
        // An error breaks a rule that holds on every device, and a refusal exceeds a limit of this one.
        if (const auto error = dispatchError(dispatch)) {
            refusals.push_back(*error);
        } else if (const auto refusal = dispatchRefusal(dispatch, device)) {
            refusals.push_back(*refusal);
        } else if (warnings.empty()) {
            warnings = dispatchWarnings(dispatch, &device);
        }
    }
    QString lines;
    if (refusals.empty()) {
        lines = verdictLine(Tone::Good, "✓", shortNameOf(device) + " can launch it", palette);
    } else {
        std::string refused = "it";
        if (dispatches.size() > 1) {
            refused = fmt::format("{} of the {}", refusals.size(), dispatches.size());
        }
        lines = verdictLine(Tone::Bad, "✕",
                            qt(fmt::format("{} cannot launch {}: {}", shortNameOf(device).toStdString(),
                                           refused, refusals.front())),
                            palette);
    }
    for (const std::string& warning : warnings) {
        lines += verdictLine(Tone::Neutral, "⚠", qt(warning), palette);
    }
    return lines;
}

/// The launch as CUDA writes it, with "blocks" and "threads" in place of what is not known. A sweep is only
/// counted.
QString launchOf(const std::vector<DispatchSettings>& dispatches) {
    if (dispatches.size() > 1) {
        return QString("a sweep of %1 dispatches").arg(dispatches.size());
    }
    const DispatchSettings& only = dispatches.front();
    if (only.grid && only.group) {
        return cudaLaunch({*only.grid, *only.group});
    }
    QStringList threads("threads");
    if (only.group) {
        threads = qt(formatExtent(*only.group)).split('x');
    }
    return cudaLaunch({"blocks"}, threads);
}

} // namespace

DispatchEditor::DispatchEditor() : launch_(plainLabel("cudaLaunch")), verdicts_(plainLabel("verdicts")) {
    // refreshStatus() gives this action its text and icon.
    automatic_ =
        localAction(*this, "dispatchAutomatic", /*iconName=*/{}, /*text=*/{}, [this] { toggleAutomatic(); });
    form().addRow(rowOf({heading("Dispatch"), BoxPart::gap(), new ActionButton(automatic_)}));
    grid_ = addText("Grid", &RunOptions::grids, "auto, 8192 or 64x64");
    group_ = addText("Group (block)", &RunOptions::groups, "auto, 256 or 64..1024");
    wave_ = addText("Wave (warp)", &RunOptions::waves, "auto");
    addRow("In CUDA", launch_);
    form().addRow(remark("The grid counts work-items, not groups."));
    verdicts_->setTextFormat(Qt::RichText);
    form().addRow(verdicts_);

    startFold("Items, comment and file");
    items_ = addText("Items", &RunOptions::items, "auto, 4 or 4..32:4");
    comment_ = addText("Comment", &RunOptions::comment, "");
    text_->setObjectName("dispatchText");
    text_->setAccessibleName("Dispatch file");
    text_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    text_->setPlaceholderText(
        "Or as a dispatch file:\ngrid_size (8192, 0, 0)\ngroup_size (256, 0, 0)\nwave_size 32");
    text_->setTabChangesFocus(true);
    text_->setFixedHeight((6 * text_->fontMetrics().lineSpacing()) + 12);
    text_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    form().addRow(text_);
    addButtons();

    connect(this, &OptionForm::changed, this, &DispatchEditor::copyFieldsToText);
    connect(text_, &QPlainTextEdit::textChanged, this, &DispatchEditor::copyTextToFields);
    refreshStatus();
}

void DispatchEditor::addButtons() {
    // Makes a button that calls `work`, and emits failed() for any InputError from it.
    const auto makeButton = [this](const QString& name, const QString& iconName, const QString& text,
                                   const std::function<void()>& work) {
        return new ActionButton(localAction(*this, name, iconName, text, [this, work] {
            try {
                work();
            } catch (const InputError& error) {
                emit failed(error.diagnostic());
            }
        }));
    };
    auto* opener = makeButton("dispatchOpen", "folder_open", "Open…", [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "Open dispatch", {}, fileFilter);
            !path.isEmpty()) {
            open(path);
        }
    });
    auto* saver = makeButton("dispatchSave", "save", "Save…", [this] {
        // Throws for invalid text before the user is asked for a name.
        parseDispatchFile(text_->toPlainText().toStdString());
        if (const QString path =
                QFileDialog::getSaveFileName(this, "Save dispatch", "launch.dispatch", fileFilter);
            !path.isEmpty()) {
            save(path);
        }
    });
    form().addRow(rowOf({opener, saver, BoxPart::gap()}, 0));
}

bool DispatchEditor::isAutomatic() const {
    return text_->document()->isEmpty() &&
           std::ranges::all_of(std::array{grid_, group_, wave_, items_},
                               [](const QLineEdit* field) { return field->text().isEmpty(); });
}

void DispatchEditor::toggleAutomatic() {
    // The editor gets either the entries that the previous call put aside, or empty ones.
    RunOptions fields;
    store(fields);
    const Entries current{fields, text_->toPlainText()};
    const bool isUndoing = beforeAutomatic_.has_value();
    const Entries wanted = beforeAutomatic_.value_or(Entries());
    beforeAutomatic_.reset();
    // Setting the text runs copyTextToFields(), which renews `textError_`. The fields are then loaded as they
    // were typed, with `isSyncing_` set so that they do not rewrite the text.
    text_->setPlainText(wanted.text);
    const QScopedValueRollback syncing(isSyncing_, true);
    load(wanted.fields);
    if (!isUndoing) {
        beforeAutomatic_ = current;
    }
    refreshStatus();
}

void DispatchEditor::setDevices(std::vector<DeviceInfo> devices) {
    devices_ = std::move(devices);
    refreshStatus();
}

void DispatchEditor::open(const QString& path) {
    const std::string text = readTextFile(path.toStdString(), maxDispatchFileBytes);
    // A file that lacks the grid, the group or the wave is refused, but one with invalid values opens, so
    // that they can be fixed here. parseDispatchDraft() accepts both kinds, and parseDispatchFile() throws
    // for both, so that is called only for an incomplete file. inFile() adds the path to the error.
    inFile(path.toStdString(), [&] {
        if (const DispatchSettings values = parseDispatchDraft(text).values;
            !values.grid || !values.group || !values.wave) {
            parseDispatchFile(text);
        }
    });
    text_->setPlainText(qt(text));
    emit variantNamed(parseDispatchDraft(text).variant);
}

void DispatchEditor::save(const QString& path) const {
    std::string text = text_->toPlainText().toStdString();
    parseDispatchFile(text); // Throws if the text is invalid.
    if (!text.ends_with('\n')) {
        text += '\n';
    }
    writeFileAtomically(path.toStdString(), text);
}

void DispatchEditor::copyFieldsToText() {
    if (isSyncing_) {
        return;
    }
    const QScopedValueRollback syncing(isSyncing_, true);
    textError_.reset();
    text_->setPlainText(
        qt(formatDispatchDraft({{onlyValue(*grid_, parseExtents), onlyValue(*group_, parseExtents),
                                 onlyValue(*wave_, parseCounts), onlyValue(*items_, parseCounts)},
                                comment_->text().toStdString()})));
    refreshStatus();
}

void DispatchEditor::copyTextToFields() {
    if (isSyncing_) {
        return;
    }
    const QScopedValueRollback syncing(isSyncing_, true);
    const std::string text = text_->toPlainText().toStdString();
    try {
        const DispatchDraft draft = parseDispatchDraft(text);
        // A draft holds whichever lines of a dispatch file the text has. Text without any of them is an
        // error.
        if (formatDispatchDraft(draft).empty() && !trimmed(text).empty()) {
            throw InputError("the text has no line for grid_size, group_size or wave_size");
        }
        fillField(*grid_, draft.values.grid, parseExtents);
        fillField(*group_, draft.values.group, parseExtents);
        fillField(*wave_, draft.values.wave, parseCounts);
        fillField(*items_, draft.values.items, parseCounts);
        comment_->setText(qt(draft.comment));
        textError_ = dispatchError(draft.values);
    } catch (const InputError& error) {
        textError_ = error.what();
    }
    refreshStatus();
    emit changed();
}

std::vector<DispatchSettings> DispatchEditor::dispatches() const {
    if (textError_) {
        throw InputError("{}", *textError_);
    }
    RunOptions options;
    store(options);
    return expandDispatches(parseTypedOptions(options));
}

void DispatchEditor::refreshStatus() {
    try {
        const std::vector<DispatchSettings> all = dispatches();
        QString lines;
        for (const DeviceInfo& device : devices_) {
            if (device.isHost) {
                lines += verdictLine(Tone::Neutral, "–", "the host baseline takes no dispatch", palette());
            } else {
                lines += verdictOf(device, all, palette());
            }
        }
        launch_->setText(launchOf(all));
        verdicts_->setText(isAutomatic() ? "" : lines);
        hasError_ = false;
    } catch (const InputError& error) {
        hasError_ = true;
        launch_->setText("–");
        verdicts_->setText(
            verdictLine(Tone::Bad, "✕", qt(inFieldTerms(error.diagnostic()).describe()), palette()));
    }
    setRowVisible(verdicts_, !verdicts_->text().isEmpty());
    // After Automatic has emptied the dispatch, the button offers Undo, until the user types a new dispatch.
    if (!isAutomatic()) {
        beforeAutomatic_.reset();
    }
    if (beforeAutomatic_) {
        automatic_->setText("Undo");
        automatic_->setToolTip("Bring back the dispatch that you had");
        automatic_->setIcon(iconNamed("undo"));
    } else {
        automatic_->setText("Automatic");
        automatic_->setToolTip("Leave the whole dispatch to KernelScope");
        automatic_->setIcon(iconNamed("auto_fix_high"));
    }
    automatic_->setEnabled(beforeAutomatic_ || !isAutomatic());
}

void DispatchEditor::changeEvent(QEvent* event) {
    OptionForm::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        refreshStatus();
    }
}

} // namespace kernelscope

#include "moc_dispatch_editor.cpp"
