#include "libqm/dead_letters/redirect_changes.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/handles.h"
#include "libqm/predict/prediction.h"
#include "libqm/predict/predictor.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"

namespace qm {
namespace {

Redirect require_redirect(Transaction& tx, const Address& source) {
    const std::string name = to_string(source);
    if (auto redirect = tx.find<Redirect>(name)) return std::move(*redirect);
    std::vector<std::string> sources;
    for (const Redirect& redirect : tx.list<Redirect>()) sources.push_back(to_string(redirect.source));
    throw Error{
        Exit::unknown, fmt::format("{} has no redirect on {}", name, tx.manager_name()),
        did_you_mean(name, sources, "See them with: qmredirect list -m " + shell_quoted(tx.manager_name()))};
}

void check_redirect_rules(Transaction& tx, const RedirectChange& change) {
    if (change.kind == RedirectChange::Kind::modify) {
        require_redirect(tx, change.source);
    } else if (const auto existing = tx.find<Redirect>(to_string(change.source))) {
        throw Error{Exit::refused,
                    fmt::format("Can not create redirect to queue {} as it already has a redirect. Provide a "
                                "different queue or end the redirect.",
                                to_string(change.source)),
                    in_the_way(*existing)};
    }
    check_redirect_is_independent(tx, change.source, change.target);
}

}  // namespace

std::optional<Error> change_redirect(Manager& manager, RedirectChange change) {
    change.source = redirect_end(manager, change.source);
    change.target = redirect_end(manager, change.target);
    {
        Transaction tx{manager};
        const bool retries = !change.retry_from.empty() && !change.dry_run;
        std::vector<RequiredAuthority> needs{RequiredAuthority::on_queue(change.source.queue, Authority::chg),
                                             authority_to_put(tx, change.target)};
        if (retries) needs.push_back(RequiredAuthority::on_queue(change.retry_from, Authority::get));
        require_rights(tx, needs);
        if (retries) require_shared_input(tx.manager(), resolve_for_get(tx, change.retry_from).name);
        check_redirect_rules(tx, change);

        if (!change.dry_run) {
            tx.save(to_string(change.source), Redirect{change.source, change.target, tx.now()});
            audit(tx, {.action = change.kind == RedirectChange::Kind::create ? "create redirect"
                                                                             : "modify redirect",
                       .object = to_string(change.source),
                       .detail = "to " + to_string(change.target)});
        }
        tx.commit();
    }
    Predictor predictor{manager, Predictor::Purpose::plan};
    const RoutePrediction route = predict_route(predictor, change.target);
    // A cluster has told of a queue that has no manager.
    if (route.failure || route.unverified.empty() || route.destination.manager.empty())
        return route.failure ? route.failure : route.stall;
    return Error{
        Exit::unknown,
        fmt::format("{} cannot be checked from here, as {}", to_string(route.destination), route.unverified),
        fmt::format("Make sure that {} has it, and has a dead-letter queue.", route.destination.manager)};
}

Redirect end_redirect(Manager& manager, const Address& source) {
    Transaction tx{manager};
    require_rights(tx, {RequiredAuthority::on_queue(source.queue, Authority::chg)});
    Redirect redirect = require_redirect(tx, redirect_end(manager, source));
    tx.erase<Redirect>(to_string(redirect.source));
    audit(tx, {.action = "end redirect",
               .object = to_string(redirect.source),
               .detail = "to " + to_string(redirect.target)});
    tx.commit();
    return redirect;
}

std::vector<Redirect> list_redirects(Manager& manager) {
    Snapshot tx{manager};
    std::vector<Redirect> redirects = tx.list<Redirect>();
    if (holds(tx, RequiredAuthority::on_manager(Authority::dsp))) return redirects;
    std::erase_if(redirects, [&](const Redirect& redirect) {
        return !holds(tx, RequiredAuthority::on_queue(redirect.source.queue, Authority::dsp));
    });
    return redirects;
}

Selection bound_for(const Manager& manager, const Address& source) {
    return {.descriptor_test = [here = manager.name(),
                                wanted = relative_to(manager.name(), source)](const Descriptor& descriptor) {
        return descriptor.dead_letter && relative_to(here, descriptor.dead_letter->destination) == wanted;
    }};
}

}  // namespace qm
