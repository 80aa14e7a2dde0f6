#pragma once

#include "libqm/mqi/session.h"
#include "libqm/routing/resolve.h"

namespace qm::mqi {

/// MQOPEN. `descriptor` is an MQOD.
Warning open(Session& session, void* descriptor, MQLONG options, MQHOBJ& result);
Warning close(Session& session, MQHOBJ number, MQLONG options);

/// Opens the managed queue of a subscription, which needs no rights.
Handle open_managed_queue(Transaction& tx, const Session& session, const std::string& name);

/// Refuses with 2043 a type that cannot be opened.
ObjectClass class_of_type(MQLONG type);
/// The address of the queue or topic that an MQOD names. Only a topic object is looked up.
Address address_of(Session& session, Passed<MQOD>& descriptor);
/// A topic object's string and a further string, joined. Either may be empty.
std::string topic_string(Transaction& tx, const std::string& object, const std::string& rest);
/// Refuses an address that leads nowhere, or that the users may not open with these options.
Route authorise(Transaction& tx, const Session& session, const Address& address, MQLONG options,
                const std::string& alternate_user);
/// The queue and the manager that a route leads to.
Address resolved_names(Transaction& tx, const Route& route, MQLONG options);

}  // namespace qm::mqi
