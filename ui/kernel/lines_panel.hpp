#pragma once

#include "inspect/lines/line_findings.hpp"
#include "lines/request_picture.hpp"
#include "style/text_label.hpp"

#include <QComboBox>

namespace kernelscope {

/// The Lines tab: a choice of the kernel's findings and accesses, and a picture of the chosen one.
class LinesPanel : public QWidget {
    Q_OBJECT

public:
    LinesPanel();

    /// `ownFile` is the one whose findings the editor shows.
    void showCosts(std::shared_ptr<const LineCosts> costs, const std::string& ownFile, const QString& change);
    /// Takes the place of the costs.
    void showNotice(const QString& notice);
    /// Says why the costs may no longer hold. An empty text ends that.
    void setDoubt(const QString& doubt) { doubt_->showText(doubt); }
    /// Returns false if the line has nothing to draw.
    bool chooseLine(const SourceLine& place);

signals:
    void linePicked(const kernelscope::SourceLine& place);

private:
    struct Choice {
        const LineCost* line = nullptr;
        const AccessCost* access = nullptr; ///< Null for the line's lanes.
        QString remark;
    };

    void drawChoice();

    std::shared_ptr<const LineCosts> costs_;
    std::vector<Choice> choices_;
    TextLabel* doubt_ = new TextLabel("linesDoubt", TextStyle::Body, Tone::Caution);
    TextLabel* summary_ = new TextLabel("linesSummary");
    QComboBox* choice_ = new QComboBox;
    TextLabel* remark_ = new TextLabel("linesRemark");
    RequestPicture* picture_ = new RequestPicture;
    TextLabel* origin_ = remark({}, "linesOrigin");
};

} // namespace kernelscope
