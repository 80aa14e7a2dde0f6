#pragma once

#include <deque>
#include <optional>
#include <string>

#include "libqm/manager/home.h"
#include "storage/files/file.h"

// What a put has read from a pipe cannot be read again, and its writer may have let go of it. So the put
// keeps a copy until it is stored, and saves that in a file if it fails.

namespace qm {

/// A copy of the records that have been read and are not yet stored.
class UnstoredInput {
public:
    /// Each record but the last ends with `terminator`, and holds no other.
    UnstoredInput(Home home, char terminator) : home_(std::move(home)), terminator_(terminator) {}

    /// Whether there is memory for so many more bytes. Beyond that, the copy moves to a nameless file. The
    /// records that are in that file together must be stored all or none.
    [[nodiscard]] bool has_room_for(std::size_t bytes) const;
    void add(std::string_view record, std::string_view ending = {});
    /// Moves no more records to that file.
    void keep_in_memory() { may_overflow_ = false; }
    /// Lets go of the first `count` records of the input, as far as that is cheap.
    void forget(std::uint64_t count);

    /// Writes all but the first `count` records to a new private file, and syncs it. That is in the home's
    /// folder `unsent` or, failing that, in TMPDIR or /var/tmp. Nothing if there are no such records.
    [[nodiscard]] std::optional<storage::Path> save(std::uint64_t count, std::string_view suffix);

private:
    struct Block {
        /// The number of its first record, from 0.
        std::uint64_t first = 0;
        std::string bytes;
    };

    /// Moves the blocks and this record to the file. False if the disk has no room.
    bool overflow(std::string_view record, std::string_view ending);
    [[nodiscard]] storage::Path save_in(const storage::Path& folder, std::uint64_t count,
                                        std::string_view suffix) const;

    Home home_;
    char terminator_;
    std::uint64_t added_ = 0;
    /// The records before `overflow_end_` are in the file, and the others in the blocks.
    std::optional<storage::File> overflow_;
    std::uint64_t overflow_end_ = 0, overflow_bytes_ = 0;
    bool may_overflow_ = true;
    std::deque<Block> blocks_;
    std::size_t block_bytes_ = 0;
};

}  // namespace qm
