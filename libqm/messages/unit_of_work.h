#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libqm/messages/get.h"

namespace qm {

struct UnitPutOptions {
    /// By default the message gets a new one.
    MessageId id;
    /// Sends it to the dead-letter queue if its destination refuses it, as a reply should go. Otherwise a
    /// refusal is an Error.
    bool dead_letter_if_refused = false;
};

/// Any gets and puts on one manager, which one commit settles together. Until then nobody else sees its puts
/// or can take what it has got, and it holds no lock between calls. If it is destroyed, or its process dies,
/// it is backed out.
///
/// It keeps its messages in memory, and may have as many as the manager's MAXUMSGS. After a commit or a
/// backout it is empty, and can be used again.
class UnitOfWork {
public:
    /// `application` is recorded in messages whose descriptor names none.
    explicit UnitOfWork(Manager& manager, std::string application = {});
    ~UnitOfWork();

    /// The next selected message, which is valid until the unit ends. Throws as a `Getter` does, and for
    /// `whole_groups`: use `take` for a group.
    std::optional<Message> get(std::string_view queue, GetOptions options = {});
    /// Makes what a getter of this manager has just claimed part of the unit. Do not settle it there.
    void take(const Chunk& claimed);

    /// Returns the id that the message will have. Throws Error, and leaves the unit as it was, if the put
    /// would be refused now.
    MessageId put(const Address& address, std::string_view body, const Descriptor& descriptor = {},
                  const UnitPutOptions& options = {});

    /// Removes what was got and stores what was put, durably; runs the channels; and returns the manager's
    /// warnings. Throws Error, and changes nothing, if a put is refused: the unit can then be committed
    /// again, or backed out.
    std::vector<std::string> commit();
    /// Drops the puts. What was got is free again, with its backout count raised and `detail` noted on it, or
    /// at its queue's BOTHRESH becomes a dead letter.
    std::vector<BackedOut> back_out(const std::string& detail = "it was backed out",
                                    const Backoff& delay = {});

    /// How many messages it has got and put.
    [[nodiscard]] std::size_t size() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace qm
