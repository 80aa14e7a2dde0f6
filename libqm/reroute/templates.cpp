#include "libqm/reroute/templates.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/reroute/plan.h"
#include "libqm/rights/audit.h"

namespace qm {
namespace {

std::vector<std::string> stored_template_names(Transaction& tx) {
    std::vector<std::string> names;
    for (auto& record : tx.store().records(RerouteTemplate::record_kind))
        names.push_back(std::move(record.name));
    return names;
}

Error unknown_template(Transaction& tx, std::string_view name) {
    return {Exit::unknown, fmt::format("{} has no template {}", tx.manager_name(), printable(name)),
            did_you_mean(
                name, stored_template_names(tx),
                fmt::format("To see them: qmreroute template list -m {}", shell_quoted(tx.manager_name())))};
}

}  // namespace

bool save_template(Manager& manager, const RerouteTemplate& saved) {
    Transaction tx{manager};
    const bool replaces = tx.find<RerouteTemplate>(saved.name).has_value();
    store_template(tx, saved);
    audit(tx, {"save template", saved.name});
    tx.commit();
    return replaces;
}

RerouteTemplate load_template(Manager& manager, std::string_view name) {
    Snapshot tx{manager};
    require_right_to_see_reroutes(tx);
    if (auto found = tx.find<RerouteTemplate>(name)) return std::move(*found);
    throw unknown_template(tx, name);
}

void delete_template(Manager& manager, std::string_view name) {
    Transaction tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::reroute)});
    if (!tx.erase<RerouteTemplate>(name)) throw unknown_template(tx, name);
    audit(tx, {"delete template", std::string{name}});
    tx.commit();
}

std::vector<RerouteTemplate> list_templates(Manager& manager) {
    Snapshot tx{manager};
    require_right_to_see_reroutes(tx);
    return tx.list<RerouteTemplate>();
}

std::vector<std::string> template_names(Manager& manager) {
    Snapshot tx{manager};
    require_right_to_see_reroutes(tx);
    return stored_template_names(tx);
}

}  // namespace qm
