#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/objects/object.h"
#include "libqm/rights/check.h"
#include "libqm/routing/open_handle.h"

// Name resolution, by IBM MQ's rules. Puts, channels, moves and plans all use it, so a plan cannot differ
// from the act. It changes nothing.

namespace qm {

class Transaction;
struct Workload;

/// One definition that resolution passed through.
struct Step {
    enum class Kind {
        alias,
        remote_queue,
        manager_alias,
        transmission_queue,
        default_transmission_queue,
        local_queue,
        model_queue,
        /// A queue or a manager alias that other members advertise: see `Route::workload`.
        cluster_object,
        /// The object is no definition: see `topic_as_queue`.
        topic,
    };

    Kind kind;
    Object object;
    /// The address after this step.
    Address result;
};

/// "alias A -> B", for plans and traces.
std::string to_string(const Step& step);

/// Where a put to some address is stored on this manager.
struct Route {
    /// The steps taken, as far as they got.
    std::vector<Step> steps;
    /// Why the address leads nowhere.
    std::optional<Error> failure;
    /// The destination for the transmission header, if the messages are to leave this manager.
    std::optional<Address> onward;
    /// Set if a cluster had a say: the instances, and why any was ruled out (see clusters/workload.h). If one
    /// on another member is eligible, the steps end at the cluster transmission queue.
    std::shared_ptr<const Workload> workload;

    /// The queue that holds the messages. Needs a route with no failure.
    [[nodiscard]] const Object& queue() const { return steps.back().object; }
    /// Whether a put is shared out among a cluster's members.
    [[nodiscard]] bool spreads() const { return workload && onward; }
    /// Whether it ends at a topic, so that a put publishes.
    [[nodiscard]] bool publishes() const { return !failure && steps.back().kind == Step::Kind::topic; }
};

/// The cure for a missing queue takes a look at every queue's name, for the one that was meant.
enum class Cure { wanted, not_wanted };

Route resolve(Transaction& tx, const Address& address, const OpenHandle& handle = {},
              Cure cure = Cure::wanted);

/// Whether it is a remote queue with no RNAME.
bool is_manager_alias(const Object& object);

/// Why the named queue cannot serve as a transmission queue, if it cannot.
std::optional<Error> transmission_queue_fault(Transaction& tx, const std::string& name);

/// The local or model queue that a get or browse of `name` reads. Throws Error.
Object resolve_for_input(Transaction& tx, std::string_view name);
/// The same, and throws Error (2016) if gets are inhibited on the way.
Object resolve_for_get(Transaction& tx, std::string_view name);

/// `put` on the name that the address starts from. For another manager's queue, that is `put` on the
/// manager's name (RQMNAME), unless the user holds it on the transmission queue or manager alias that the
/// address takes.
RequiredAuthority authority_to_put(Transaction& tx, const Address& address);

}  // namespace qm
