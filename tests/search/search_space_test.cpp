// What the tuner may expect of every kind of search space.

#include "analysis/job_key.hpp"
#include "runs/sweep_builder.hpp"
#include "search/candidates.hpp"
#include "support/support.hpp"

#include <set>

using namespace kernelscope;
using namespace kernelscope::test;

class SearchSpaceTest : public QObject {
    Q_OBJECT

    Folder folder_;

    /// Either has groups of 64, 128 and 2048, and the device refuses the last.
    RunOptions optionsOf(bool isJobFile) {
        RunOptions options;
        if (isJobFile) {
            options.jobFile = folder_.path("j.toml");
            options.sourceText = "";
            options.jobText = "schema = 2\nsource = 'k.cl'\n[parameters]\nA = [64, 128, 2048]\n"
                              "[buffers.y]\ntype = 'f32'\ncount = 4096\noutput = true\n"
                              "[[launches]]\nkernel = 'k'\ngrid = 4096\ngroup = 'A'\narguments = ['y']\n";
        } else {
            options.cases = "reduce";
            options.variants = "sequential";
            options.groups = "64,128,2048";
            options.items = "1";
        }
        return options;
    }

private slots:
    void aSmallSpaceIsSearchedInFullAndFindsItsRowsAgain_data() {
        QTest::addColumn<bool>("isJobFile");
        QTest::newRow("built-in") << false;
        QTest::newRow("job file") << true;
    }

    void aSmallSpaceIsSearchedInFullAndFindsItsRowsAgain() {
        QFETCH(const bool, isJobFile);
        const SearchSpaces spaces =
            searchSpacesOf(buildSweep(optionsOf(isJobFile)), std::vector{describedGpu()});
        QCOMPARE(spaces.size(), 1U);
        const SearchSpace& space = *spaces.front();
        QVERIFY(space.viableCount() == 2 && space.isCountExact());
        QCOMPARE(space.sampleJobs().size(), 1U);

        const std::unique_ptr<Search> search = space.makeSearch({});
        std::set<std::string> keys;
        std::size_t viable = 0;
        while (const auto candidate = search->next()) {
            const Result row = Result::of(space.jobOf(*candidate), space.device());
            QVERIFY(keys.insert(givenSettingsKey(row)).second);
            QCOMPARE(std::ranges::count(space.candidatesFor({&row, 1}), *candidate), 1);
            if (space.isViable(*candidate)) {
                ++viable;
            }
            search->record(*candidate, 1);
        }
        QCOMPARE(keys.size(), 3U);
        QCOMPARE(viable, 2U);
    }
};

KERNELSCOPE_SUITE(SearchSpaceTest)
#include "search_space_test.moc"
