#include "libqm/messages/put_context.h"

#include "libqm/base/report_options.h"
#include "libqm/objects/catalog.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"

namespace qm {

Address reply_address(Transaction& tx, const std::string& queue) {
    const auto alias = find_object(tx, ObjectClass::queue, queue);
    if (!alias || alias->type != ObjectType::remote_queue || alias->text("RNAME").empty())
        return {queue, tx.manager_name()};
    return {std::string{alias->text("RNAME")}, std::string{alias->text("RQMNAME")}};
}

void PutContext::complete(Descriptor& descriptor) {
    fill_in(descriptor);
    // Reports are put with the manager's authority, and may hold the whole body.
    if (asks_for_reports(descriptor) && !descriptor.reply_to.queue.empty() &&
        open_to_reports_.insert(descriptor.reply_to).second)
        require_rights(tx_, {authority_to_put(tx_, descriptor.reply_to)});
}

void PutContext::fill_in(Descriptor& descriptor) {
    // A copy of an earlier message keeps its context, blanks and all.
    if (descriptor.put_time != Time{}) return;
    descriptor.put_time = tx_.now();
    // So does one from a dump that gave it no time.
    if (!descriptor.ibm_form.empty()) return;
    if (descriptor.user.empty()) descriptor.user = user_;
    if (descriptor.put_appl_name.empty()) descriptor.put_appl_name = application_;
    if (descriptor.reply_to.queue.empty() || !descriptor.reply_to.manager.empty()) return;
    const auto [known, added] = reply_addresses_.try_emplace(descriptor.reply_to.queue);
    if (added) known->second = reply_address(tx_, known->first);
    descriptor.reply_to = known->second;
}

}  // namespace qm
