#pragma once

#include <exception>

#include "libqm/transport/neighbours.h"
#include "libqm/transport/packet.h"
#include "libqm/transport/report.h"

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
        /// Sends only a few overdue packets to another host, and leaves the rest to the commands that follow.
        bool in_passing = false;
    };

    /// `before` is the channel's record as the caller last saw it. It and `sender` must outlive this.
    Sending(Neighbours& neighbours, Manager& manager, Keyring& keys, const Sender& sender,
            const Outbound& before, Options options, ForwardReport& report)
        : neighbours_(neighbours),
          manager_(manager),
          keys_(keys),
          sender_(sender),
          before_(before),
          options_(options),
          report_(report) {}

    /// Runs channels of one manager. Small shipments share a commit, so that telling a cluster's members
    /// costs one and not one each. Trouble is recorded in each channel's `Outbound`. A failure of the spool
    /// stops only the channel that meets it; a failure of the store is thrown.
    static void run_together(Manager& manager, std::span<Sending> channels);

    [[nodiscard]] const Sender& sender() const { return sender_; }
    /// What stopped it, if anything did.
    [[nodiscard]] const std::exception_ptr& failure() const { return failure_; }
    /// The peer for which packets are in the spool, if any.
    [[nodiscard]] const std::string& addressee() const { return addressee_; }
    /// Where it has looked for its peer.
    [[nodiscard]] const Leads& leads() const { return leads_; }
    /// The names of the files that it has put there.
    [[nodiscard]] const std::set<std::string>& posted() const { return posted_; }
    [[nodiscard]] bool resent() const { return resent_; }

private:
    /// Messages that have been numbered, to be posted once that is committed.
    struct Load {
        Outbound link;
        Shipment shipment;
        std::vector<Batch> cargo;
        /// Whether further messages may wait.
        bool more = false;
    };

    /// Sees to what is in flight, and returns whether to send new messages.
    bool begin();
    /// Finds the peer and checks both ends, or notes why it cannot.
    void reach();
    /// Returns whether a recall, or some of the packets in flight, are to go now.
    bool review_flight(Transaction& tx, Outbound& link);
    /// Which of `link.unacked` go now. It notes in `link` where the next command is to go on.
    std::span<const UnackedPacket> choose_resend(Outbound& link) const;
    [[nodiscard]] bool overdue(const Outbound& link, Time now) const;
    void resend(const Outbound& link, std::span<const UnackedPacket> chosen);
    bool finds_room();
    Load take_load(Transaction& tx);
    void dispatch(const Load& load);
    bool may_ship(Transaction& tx, Outbound& link);
    std::vector<Batch> gather(Transaction& tx, Outbound& link, bool& more);
    void post(const Outbound& link, const std::optional<Shipment>& shipment, std::span<const Batch> batches);

    Neighbours& neighbours_;
    Manager& manager_;
    Keyring& keys_;
    const Sender& sender_;
    const Outbound& before_;
    Options options_;
    ForwardReport& report_;
    std::optional<Peer> peer_;
    /// The present key of the manager to which messages are in flight, even if the channel is stopped or
    /// leads elsewhere.
    std::optional<Key> key_in_flight_;
    std::size_t max_length_ = 0;
    std::optional<Error> obstacle_;
    /// The full queue for which the peer refused would now take a message.
    bool has_room_ = false;
    Leads leads_;
    std::string addressee_;
    std::set<std::string> posted_;
    bool resent_ = false;
    std::exception_ptr failure_;
};

}  // namespace qm
