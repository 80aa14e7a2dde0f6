#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "libqm/channels/arrivals.h"
#include "libqm/define/temporary_queue.h"
#include "libqm/delivery/triggers.h"
#include "libqm/manager/transaction.h"
#include "libqm/messages/unit.h"
#include "libqm/mqi/acting_user.h"
#include "libqm/mqi/arguments.h"
#include "libqm/mqi/consumers.h"
#include "libqm/objects/handles.h"
#include "libqm/routing/open_handle.h"

namespace qm::mqi {

/// Where a message stands.
struct Place {
    Lane lane;
    storage::Position position = 0;

    static Place of(const Batch& message) {
        return {message.lane(), message.position(message.slots().find(0))};
    }
    auto operator<=>(const Place&) const = default;
};

/// How far a handle has come in a group or a segmented message: what the next one must be.
struct GroupProgress {
    MessageId id;
    MQLONG sequence_number = 1;
    MQLONG offset = 0;
    bool in_group = false;
    bool in_segments = false;

    [[nodiscard]] bool is_open() const { return in_group || in_segments; }
    /// The warning for leaving it as it is.
    [[nodiscard]] Warning unfinished() const {
        return in_segments ? MQRC_INCOMPLETE_MSG : in_group ? MQRC_INCOMPLETE_GROUP : MQRC_NONE;
    }
    static GroupProgress after(const Descriptor& message, std::size_t length);
};

/// An open object: what an MQHOBJ stands for.
struct Handle {
    /// MQOT_Q and the like. A subscription's is MQOT_NONE.
    MQLONG type = MQOT_Q;
    MQLONG options = 0;
    /// What was opened, or for a model the queue that was made. For other objects, only a name.
    Address address;
    Address resolved;
    /// When the local queue that it reads was created, which tells that from a later one of its name.
    Time created;
    std::string selector;

    std::unique_ptr<TemporaryQueue> temporary;
    ListedHandle listed;
    /// Held for exclusive input, or for a subscription.
    std::optional<storage::RangeLock> exclusive;
    /// Set where a cluster has a say in its puts.
    std::shared_ptr<OpenHandle> binding;
    /// It was made by this open, or for a subscription.
    bool is_own = false;

    /// The MQMD of the last get, for puts that pass its context on.
    std::optional<MQMD> context;
    struct LastPut {
        bool is_logical = false;
        bool is_in_unit = false;
        MQLONG persistence = MQPER_PERSISTENCE_AS_Q_DEF;
    };
    struct Groups {
        GroupProgress put, get;
        LastPut last_put;
    };
    Groups groups;
    /// What a backout restores.
    std::optional<Groups> groups_before_unit;

    struct Browse {
        /// The message under the cursor, and the one after which the next is looked for. They differ within
        /// a group that is browsed in logical order.
        std::optional<Place> current, passed;
        GroupProgress group;
        std::set<Place> marked;
        std::optional<storage::Claim> lock;
    };
    Browse browse;

    /// The last message that the unit of work took from the head of the queue, and the queue's last addition
    /// at that time. While nothing is added, the next get need not pass over what the unit holds.
    std::optional<std::pair<Place, std::int64_t>> taken;
    TriggerWatch triggers{false, true};
    bool has_got = false;

    [[nodiscard]] bool has(MQLONG any_of) const { return (options & any_of) != 0; }
};

inline constexpr MQLONG input_options = MQOO_INPUT_AS_Q_DEF | MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE;

/// A message that a program has put, checked as far as it can be without the store.
struct Outbound : Unit::Put {
    /// What an MQPUT1 has yet to be authorised for, and by whom beside the connection's users.
    std::optional<MQLONG> open_options;
    std::string alternate_user;
    bool warns_if_unheard = false;
};

/// A connection: what an MQHCONN stands for. Only the thread that holds `consumers.mutex` may use it.
struct Session {
    Session(Manager opened, std::string name) : manager(std::move(opened)), application(std::move(name)) {}

    /// Refuses with 2019.
    Handle& handle(MQHOBJ wanted);
    MQHOBJ add(Handle handle);
    /// For a put or a get under syncpoint.
    void join_unit(Handle& handle);
    [[nodiscard]] Opener opener() const { return {application, channel}; }
    [[nodiscard]] bool is_client() const { return !channel.empty(); }

    Manager manager;
    std::string application;
    MQHCONN number = 0;
    /// One of the MQCNO_HANDLE_SHARE options.
    MQLONG sharing = MQCNO_HANDLE_SHARE_NONE;
    /// The thread that connected: see `thread_number`.
    std::uint64_t thread = 0;
    /// A client's SVRCONN, and its entry for DISPLAY CHSTATUS.
    std::string channel;
    ListedHandle listed;
    bool is_closed = false;
    /// Its thread has ended, so it lasts only for as long as its callbacks run.
    bool is_ownerless = false;
    /// The longest message that a client's channel carries.
    std::size_t max_length = SIZE_MAX;
    std::size_t max_handles = 0;
    /// The user in a message's default context.
    std::string user;
    std::vector<ActingUser> acting_users;

    std::map<MQHOBJ, Handle> handles;
    Consumers consumers;
    Arrivals arrivals{manager};

    /// After the handles, so that it gives up its claims before their temporary queues go.
    Unit unit{manager, AtThreshold::stays};
    /// What the unit of work holds beside that.
    struct Pending {
        /// Asynchronous puts, which are checked together when their outcome is first needed.
        std::vector<Outbound> unchecked;
        /// PCF commands, which run after the commit.
        std::vector<Outbound> commands;
        /// A temporary queue has been closed, and stays for as long as the unit holds any of its messages.
        bool has_closed_queue = false;
        bool is_begun = false;
        bool is_persistent = false;
        /// A persistent put has failed unseen, or a commit has failed, so the unit cannot be committed.
        bool is_doomed = false;
    };
    Pending pending;
    /// What MQSTAT tells of asynchronous puts.
    MQSTS async_status{MQSTS_DEFAULT};
};

/// Refuses with 2035 unless the process's user and every acting user hold the rights.
void require(Transaction& tx, const Session& session, const RequiredAuthority& need,
             const std::string& alternate_user = {});
/// The same, for a right on a topic string.
void require(Transaction& tx, const Session& session, std::string_view topic, Authority authority,
             const std::string& alternate_user = {});
/// The same, for a queue on which the manager is to put replies or reports. One that the session made is
/// free.
void require_reply_queue(Transaction& tx, const Session& session, const Address& reply_to);

}  // namespace qm::mqi
