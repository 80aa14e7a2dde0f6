#pragma once

#include <string>
#include <vector>

#include "storage/files/lock.h"

namespace qm::storage {

/// A file of short notes about running processes. Each note has a slot, which its writer keeps locked, so the
/// note of a process that died can be told from a live one. Nothing is synced.
///
/// A register only informs. Where the file cannot be written, as on a full disk, a note is left out.
class Register {
public:
    static constexpr std::size_t longest_note = 255;

    /// What a new note may do with one whose writer died.
    enum class Orphans { overwritten, kept };

    /// Notes stay in the register for as long as this lives.
    class Entry {
    public:
        Entry() = default;
        Entry(Entry&& other) noexcept = default;
        Entry& operator=(Entry&& other) noexcept;
        ~Entry();

    private:
        friend class Register;

        File file_;
        std::vector<std::int64_t> slots_;
    };

    struct Note {
        std::int64_t slot = 0;
        std::string bytes;
        bool writer_lives = false;
    };

    Register(Path path, Orphans orphans) : path_(std::move(path)), orphans_(orphans) {}

    [[nodiscard]] std::optional<Entry> add(std::string_view note) const;
    /// An entry takes one file descriptor, however many notes it has.
    void add_to(Entry& entry, std::string_view note) const;
    [[nodiscard]] std::vector<Note> notes() const;
    /// Those whose writers have died. It does not read the others, however many they are.
    [[nodiscard]] std::vector<Note> orphans() const;
    /// Erases the note, unless its writer lives or another has taken its place.
    void erase_orphan(const Note& note) const;

private:
    Path path_;
    Orphans orphans_;
};

}  // namespace qm::storage
