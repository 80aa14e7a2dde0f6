#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "libqm/manager/home.h"
#include "libqm/relay/pace.h"
#include "libqm/relay/piece.h"
#include "storage/files/watcher.h"

namespace qm {

struct OutgoingPiece {
    std::string addressee;
    /// Hex digits, a dot and the piece's index. A piece supersedes any earlier one with the same label.
    std::string label;
    std::string payload;
};

/// The spool files that are addressed to managers on other hosts.
class Outbox {
public:
    /// Hands pieces to a broker, and returns how many of them, from the first, it has stored.
    using Post = std::function<std::size_t(std::span<const OutgoingPiece>)>;
    /// Whether the broker has a piece with this label that the addressee has yet to fetch.
    using Holds = std::function<bool(std::string_view addressee, std::string_view label)>;

    /// Only for a relay that has its Heartbeat. It goes on from where the last one stopped.
    explicit Outbox(Home home);

    /// Posts what waits, in loads that suit the link, and removes each file once all of it is stored. It
    /// stops at the first piece that is not stored, and the next call goes on from there.
    /// A large file is removed unsent if an earlier copy is still on its way.
    void send(std::uint64_t piece_size, const Post& post, const Holds& holds);
    /// Sleeps until a file may have come since `send` last looked.
    void wait(Duration longest) { watcher_.wait(longest); }
    /// How many files have been sent in all.
    [[nodiscard]] std::uint64_t files_sent() const { return files_sent_; }

private:
    struct Waiting {
        std::string addressee;
        storage::Path path;
        storage::FileStatus status;
    };
    /// Pieces that are posted together, and the file and place that each is from.
    struct Load {
        std::vector<OutgoingPiece> pieces;
        std::vector<std::pair<storage::Path, Piece>> origins;
        std::uint64_t bytes = 0;
    };

    std::vector<Waiting> look();
    [[nodiscard]] Piece first_unsent(const storage::File& file, std::uint64_t piece_size) const;
    /// Returns whether all of it was stored.
    bool dispatch(const Load& load, const Post& post);
    void save_progress();

    Home home_;
    storage::Watcher watcher_;
    Pace pace_;
    /// The last piece stored of each file that is partly sent.
    std::map<storage::Path, Piece> progress_;
    /// `progress_` as it is on disk, where it outlasts a relay that runs from cron.
    std::string saved_progress_;
    std::uint64_t files_sent_ = 0;
};

}  // namespace qm
