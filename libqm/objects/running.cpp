#include "libqm/objects/running.h"

#include <fmt/format.h>

#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"

namespace qm {
namespace {

struct RunState {
    static constexpr std::string_view record_kind = "running";

    /// The start of the manager during which this was decided.
    Time manager_started;
    std::optional<Time> since;

    static void fields(auto& field) {
        field(1, &RunState::manager_started);
        field(2, &RunState::since);
    }
};

std::string run_state_name(const Object& object) {
    return fmt::format("{} {}", type_info(object.type).word, object.name);
}

}  // namespace

std::optional<Time> running_since(Transaction& tx, const Object& object) {
    if (object.type == ObjectType::service && !object.is("SERVTYPE", "SERVER")) return std::nullopt;
    const auto state = tx.find<RunState>(run_state_name(object));
    if (state && state->manager_started == tx.identity().started) return state->since;
    const Time started = std::max(tx.identity().started, manager_object(tx).created);
    if (object.is("CONTROL", "MANUAL") || object.altered > started) return std::nullopt;
    return started;
}

void set_running(Transaction& tx, const Object& object, std::optional<Time> since) {
    tx.save(run_state_name(object), RunState{tx.identity().started, since});
}

void forget_running(Transaction& tx, const Object& object) {
    tx.erase<RunState>(run_state_name(object));
}

}  // namespace qm
