#pragma once

#include "libqm/channels/forward.h"
#include "libqm/channels/link.h"
#include "libqm/channels/neighbours.h"

namespace qm {

/// One turn of a sending channel: it sends again what is overdue, and seals new messages while the window
/// has room. The caller holds the manager's forwarding turn.
class Sending {
public:
    struct Options {
        /// Messages that arrived at or after this are left to the command that put them.
        std::int64_t horizon = INT64_MAX;
        /// If set, nothing is done unless the channel leads to one of these managers.
        const std::set<std::string>* only_for = nullptr;
        /// Tries a refused channel now.
        bool retry_now = false;
        /// Sends everything in flight again now.
        bool resend_now = false;
        /// Sends again at once a packet for a local peer that has vanished from the spool.
        bool replace_missing = false;
    };

    Sending(Neighbours& neighbours, Manager& manager, Keyring& keys, const Sender& sender, Options options,
            ForwardReport& report)
        : neighbours_(neighbours),
          manager_(manager),
          keys_(keys),
          sender_(sender),
          options_(options),
          report_(report) {}

    /// Trouble is recorded in the channel's `Outbound`. Throws only if the manager's store or the spool
    /// fails.
    void run(const Outbound& before);

    /// The peer for which packets are in the spool, if any.
    [[nodiscard]] const std::string& addressee() const { return addressee_; }
    [[nodiscard]] bool posted() const { return posted_; }
    [[nodiscard]] bool resent() const { return resent_; }

private:
    enum class Errand { none, recall, resend };

    /// Finds the peer and checks both ends, or notes why it cannot.
    void reach(const Outbound& before);
    Errand review_flight(Transaction& tx, Outbound& link);
    [[nodiscard]] bool overdue(const Outbound& link, Time now) const;
    void resend(const Outbound& link);
    /// Seals one shipment, and returns whether there may be more.
    bool ship();
    bool may_ship(Transaction& tx, Outbound& link);
    std::vector<Batch> gather(Transaction& tx, Outbound& link, bool& more);
    void post(const Outbound& link, const std::optional<Shipment>& shipment, std::span<const Batch> batches);

    Neighbours& neighbours_;
    Manager& manager_;
    Keyring& keys_;
    const Sender& sender_;
    Options options_;
    ForwardReport& report_;
    std::optional<Peer> peer_;
    std::size_t most_length_ = 0;
    std::optional<Error> obstacle_;
    std::string addressee_;
    bool posted_ = false;
    bool resent_ = false;
};

}  // namespace qm
