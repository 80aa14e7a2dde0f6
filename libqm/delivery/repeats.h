#pragma once

#include <map>
#include <string>
#include <vector>

#include "libqm/manager/transaction.h"

namespace qm {

/// Remembers which messages each chain of routing tasks has brought to a topic, by their origins, during one
/// transaction.
///
/// A message is a repeat if another chain has brought it, and this one has not. One that the same chain
/// brings again is being replayed on purpose, by a task with an earlier start.
///
/// A manager whose files are put back from a copy keeps its epoch, and gives out offsets again. The times at
/// which they were logged tell its later messages from those that had their offsets before. Put times would
/// not: a message that is loaded from a dump, or has waited on a channel, has an old one.
class Repeats {
public:
    explicit Repeats(Transaction& tx) : tx_(tx) {}

    /// The batch's `publication` must name the topic that it has come to.
    storage::Bitmap among(const Batch& batch);
    void note(const Batch& batch);
    /// Call it before the commit.
    void save();

private:
    /// Offsets from `first` up to, but not including, `end`, and when the first and last of their messages
    /// were logged.
    struct Range {
        std::uint64_t first = 0;
        std::uint64_t end = 0;
        Time earliest;
        Time latest;

        [[nodiscard]] bool spans(Time logged) const { return earliest <= logged && logged <= latest; }
        static void fields(auto& field) {
            field(1, &Range::first);
            field(2, &Range::end);
            field(3, &Range::earliest);
            field(4, &Range::latest);
        }
    };
    struct Chain {
        std::uint64_t epoch = 0;
        std::uint64_t fingerprint = 0;
        /// In order, and apart.
        std::vector<Range> ranges;

        [[nodiscard]] bool has(std::uint64_t offset, Time logged) const;
        /// Whether it knows other messages by any of these offsets.
        [[nodiscard]] bool contradicts(const Range& run) const;
        void add(Range range);
        static void fields(auto& field) {
            field(1, &Chain::epoch);
            field(2, &Chain::fingerprint);
            field(3, &Chain::ranges);
        }
    };
    /// There is one for each origin and topic. What it forgets, to stay small, can only be published twice.
    struct Brought {
        static constexpr std::string_view record_kind = "task-brought";
        /// The one that was last used is last.
        std::vector<Chain> chains;

        static void fields(auto& field) { field(1, &Brought::chains); }
    };

    Brought& brought(const Publication& publication);

    Transaction& tx_;
    std::map<std::string, Brought> records_;
};

}  // namespace qm
