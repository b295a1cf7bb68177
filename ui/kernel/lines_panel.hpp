#pragma once

#include "inspect/lines/line_findings.hpp"
#include "lines/request_picture.hpp"
#include "style/text_label.hpp"

#include <QComboBox>

namespace kernelscope {

/// The Lines tab, which shows what a simulation has found out about the kernel's lines. It has a drop-down
/// list of the findings and the memory accesses, and a picture of the chosen one.
class LinesPanel : public QWidget {
    Q_OBJECT

public:
    /// `readCounters` gets a button.
    explicit LinesPanel(QAction* readCounters);

    /// `ownFile` is the file whose findings the editor shows, so the tab need not repeat their text. `change`
    /// says how the costs differ from the previous ones.
    void showCosts(std::shared_ptr<const LineCosts> costs, const std::string& ownFile, const QString& change);
    /// Adds what the hardware's counters say of the launches, until other costs are shown.
    void showCounters(const std::vector<Note>& notes);
    /// Shows the text in place of the costs.
    void showNotice(const QString& notice);
    /// Shows a warning that the costs may no longer hold. An empty text removes the warning.
    void setCaveat(const QString& caveat) { caveat_->showText(caveat); }
    /// Draws the line's first finding or access. If one of the line's is shown already, draws the next.
    /// Returns false if the line has nothing to draw.
    bool chooseLine(const SourceLine& place);

signals:
    /// The user has picked an entry of the drop-down list, which is about this line.
    void linePicked(const kernelscope::SourceLine& place);

private:
    /// An entry of the drop-down list.
    struct Choice {
        const LineCost* line = nullptr;
        const AccessCost* access = nullptr; ///< If null, the picture shows which lanes work at the line.
        /// The finding's text. It is empty if the editor shows that text, or if this is no finding.
        QString remark;
    };

    /// The first choice from index `start` on that is about the line.
    [[nodiscard]] std::optional<std::size_t> findChoice(const SourceLine& place, std::size_t start) const;
    void drawChoice();

    std::shared_ptr<const LineCosts> costs_;
    std::vector<Choice> choices_;
    TextLabel* caveat_ = new TextLabel("linesDoubt", TextStyle::Body, Tone::Caution);
    TextLabel* summary_ = new TextLabel("linesSummary");
    TextLabel* counters_ = new TextLabel("linesCounters");
    QComboBox* choice_ = new QComboBox;
    TextLabel* remark_ = new TextLabel("linesRemark");
    RequestPicture* picture_ = new RequestPicture;
    /// Says where the costs come from.
    TextLabel* origin_ = remark({}, "linesOrigin");
};

} // namespace kernelscope
