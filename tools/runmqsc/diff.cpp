#include "tools/runmqsc/diff.h"

#include "libqm/admin/drift.h"
#include "libqm/base/text.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/scratch_folder.h"

namespace qm::cli {
namespace {

void print_difference(const Difference& difference) {
    const auto shown = [](const std::string& setting) {
        return setting.empty() ? "nothing" : printable(setting);
    };
    write(fmt::format("{:<8} {}", to_string(difference.kind), printable(difference.object)));
    if (difference.kind == Difference::Kind::changed)
        write(fmt::format(" has {}, not {}", shown(difference.actual), shown(difference.wanted)));
    write("\n");
}

void print_difference_json(const Difference& difference) {
    JsonLine json;
    json.text("drift", to_string(difference.kind)).text("object", difference.object);
    if (difference.kind == Difference::Kind::changed)
        json.text("manager", difference.actual).text("script", difference.wanted);
    json.print();
}

}  // namespace

int diff_mqsc(MqscOptions options) try {
    Manager manager{Home::from_environment(), options.manager, Manager::Need::any_state};
    const ScratchFolder folder;
    const Home scratch{folder.path()};
    create_model(manager, scratch);
    options.manager = manager.name();
    options.settings.is_model = true;
    const int outcome = rehearse_mqsc(scratch, options);
    if (outcome == mqsc_not_run) return outcome;

    Manager model{scratch, manager.name()};
    const std::vector<Difference> found = differences(manager, model);
    for (const Difference& difference : found)
        (options.json ? print_difference_json : print_difference)(difference);
    flush();
    note(found.empty()
             ? fmt::format("{} is as the script would make it", manager.name())
             : fmt::format("{} has {} from the script", manager.name(), counted(found.size(), "difference")));
    if (outcome != 0) warn("some commands fail on a new manager, so the comparison leaves them out");
    return outcome != 0 || found.empty() ? outcome : mqsc_differs;
} catch (const std::exception&) {
    report(current_error());
    return mqsc_not_run;
}

}  // namespace qm::cli
