#include "libqm/manager/agenda.h"

#include <algorithm>

#include "libqm/manager/transaction.h"

namespace qm {
namespace {

constexpr std::size_t max_idle_on_agenda = 4;

}  // namespace

std::optional<Agenda> find_agenda(Transaction& tx) {
    std::optional<Agenda> agenda;
    storage::damage_in([&] { agenda = tx.find<Agenda>(""); });
    return agenda;
}

void add_to_agenda(Transaction& tx, const std::string& queue) {
    auto agenda = find_agenda(tx);
    if (!agenda || std::ranges::binary_search(agenda->queues, queue)) return;
    agenda->queues.insert(std::ranges::lower_bound(agenda->queues, queue), queue);
    tx.save("", *agenda);
}

void renew_agenda(Transaction& tx, std::vector<std::string> busy) {
    std::ranges::sort(busy);
    busy.erase(std::unique(busy.begin(), busy.end()), busy.end());
    const auto before = find_agenda(tx);
    if (!before || !std::ranges::includes(before->queues, busy) ||
        before->queues.size() > busy.size() + max_idle_on_agenda)
        tx.save("", Agenda{std::move(busy)});
}

void drop_agenda(Transaction& tx) {
    tx.erase<Agenda>("");
}

}  // namespace qm
