#include "libqm/state/call.h"

#include <algorithm>

#include "libqm/manager/transaction.h"
#include "libqm/state/link.h"

namespace qm {

bool is_open(Transaction& tx, const Call& call) {
    return call.state != Call::State::accepted &&
           std::ranges::none_of(tx.list<Inbound>(call.channel + " "), [&](const Inbound& link) {
               return link.peer == call.peer && link.traffic.last >= call.started;
           });
}

std::vector<Call> open_calls(Transaction& tx) {
    std::vector<Call> calls = tx.list<Call>();
    std::erase_if(calls, [&](const Call& call) { return !is_open(tx, call); });
    return calls;
}

}  // namespace qm
