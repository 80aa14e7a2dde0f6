#include "storage/files/register.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "storage/failure.h"

namespace qm::storage {
namespace {

/// A note as it is stored. Readers take no lock, so the checksum tells them of one that is half written.
struct NoteSlot {
    std::uint32_t checksum = 0;
    std::uint8_t length = 0;
    std::array<char, Register::longest_note> bytes{};

    static NoteSlot of(std::string_view note) {
        NoteSlot slot{XXH32(note.data(), note.size(), 0), static_cast<std::uint8_t>(note.size())};
        note.copy(slot.bytes.data(), note.size());
        return slot;
    }
    /// Empty if there is none.
    [[nodiscard]] std::string_view note() const {
        return XXH32(bytes.data(), length, 0) == checksum ? std::string_view{bytes.data(), length} : "";
    }
};

/// Processes start their search for a slot at different places, so that few of them try many.
constexpr std::int64_t first_slots = 60;
/// As the length of a lock.
constexpr std::int64_t to_the_end = 0;

std::uint64_t slot_offset(std::int64_t slot) {
    return static_cast<std::uint64_t>(slot) * sizeof(NoteSlot);
}

std::string read_slot(const File& file, std::int64_t slot) {
    NoteSlot stored;
    std::ignore = file.read_at(slot_offset(slot), {reinterpret_cast<char*>(&stored), sizeof stored});
    return std::string{stored.note()};
}

bool write_slots(const File& file, std::int64_t first, std::span<const NoteSlot> slots) {
    return std::cmp_equal(
        ::pwrite(file.descriptor(), slots.data(), slots.size_bytes(), static_cast<off_t>(slot_offset(first))),
        slots.size_bytes());
}

bool write_slot(const File& file, std::int64_t slot, std::string_view note) {
    return write_slots(file, slot, std::array{NoteSlot::of(note)});
}

/// False if another opening of the file holds the slot.
bool lock_slot(const File& file, std::int64_t slot, short type = F_WRLCK, std::int64_t slots = 1) {
    flock request{.l_type = type, .l_whence = SEEK_SET, .l_start = slot, .l_len = slots, .l_pid = 0};
    if (::fcntl(file.descriptor(), F_OFD_SETLK, &request) == 0) return true;
    if (errno == EAGAIN || errno == EACCES) return false;
    throw Failure::from_errno(errno, "lock", file.path());
}

/// The slot after those that the holder of this one has in a row, or 0 if it is free.
std::int64_t end_of_lock(const File& file, std::int64_t slot) {
    const auto lock = find_lock(file, {slot, 1});
    return lock ? lock->start + lock->length : 0;
}

std::int64_t slot_count(const File& file) {
    return static_cast<std::int64_t>(file.size() / sizeof(NoteSlot));
}

std::vector<Register::Note> notes_in(const File& file, std::int64_t first, std::int64_t end) {
    std::vector<NoteSlot> slots(static_cast<std::size_t>(std::max<std::int64_t>(end - first, 0)));
    std::ignore = file.read_at(slot_offset(first),
                               {reinterpret_cast<char*>(slots.data()), slots.size() * sizeof(NoteSlot)});
    std::vector<Register::Note> found;
    for (std::int64_t slot = first, held_until = 0; const NoteSlot& stored : slots) {
        if (const std::string_view note = stored.note(); !note.empty()) {
            if (slot >= held_until) held_until = end_of_lock(file, slot);
            found.push_back({slot, std::string{note}, slot < held_until});
        }
        ++slot;
    }
    return found;
}

void add_orphans(const File& file, std::int64_t first, std::int64_t end, std::vector<Register::Note>& found) {
    while (first < end) {
        const auto lock = find_lock(file, {first, end - first});
        if (!lock || lock->length == to_the_end) break;
        add_orphans(file, first, lock->start, found);
        first = lock->start + lock->length;
    }
    if (first >= end) return;
    for (Register::Note& note : notes_in(file, first, end))
        if (!note.writer_lives) found.push_back(std::move(note));
}

/// Cuts off the empty slots that a large unit of work has left, which every reader would read.
void shorten(const File& file) try {
    const auto notes = notes_in(file, first_slots, slot_count(file));
    const std::int64_t end = notes.empty() ? first_slots : notes.back().slot + 1;
    if (end >= slot_count(file) || !lock_slot(file, end, F_WRLCK, to_the_end)) return;
    if (notes_in(file, end, slot_count(file)).empty())
        std::ignore = ::ftruncate(file.descriptor(), static_cast<off_t>(slot_offset(end)));
    lock_slot(file, end, F_UNLCK, to_the_end);
} catch (const std::exception&) {
    return;  // It is only longer than it need be.
}

}  // namespace

Register::Entry& Register::Entry::operator=(Entry&& other) noexcept {
    std::swap(file_, other.file_);
    std::swap(slots_, other.slots_);
    return *this;
}

Register::Entry::~Entry() {
    for (auto first = slots_.begin(), end = first; first != slots_.end(); first = end) {
        for (++end; end != slots_.end() && *end == end[-1] + 1;) ++end;
        const std::vector<NoteSlot> blank(static_cast<std::size_t>(end - first));
        write_slots(file_, *first, blank);
    }
    if (std::ssize(slots_) > first_slots) shorten(file_);
}

std::optional<Register::Entry> Register::add(std::string_view note) const {
    Entry entry;
    add_to(entry, note);
    if (entry.slots_.empty()) return std::nullopt;
    return entry;
}

void Register::add_to(Entry& entry, std::string_view note) const try {
    if (note.size() > longest_note) return;
    if (entry.slots_.empty()) entry.file_ = File::open_or_create(path_);
    const File& file = entry.file_;
    const std::int64_t usual_start = orphans_ == Orphans::kept ? 0 : ::getpid() % first_slots;
    // To this descriptor its own slots would seem free.
    for (std::int64_t slot = entry.slots_.empty() ? usual_start : entry.slots_.back() + 1;; ++slot) {
        if (!lock_slot(file, slot)) {
            slot = std::max(slot, end_of_lock(file, slot) - 1);
        } else if (orphans_ == Orphans::kept && !read_slot(file, slot).empty()) {
            lock_slot(file, slot, F_UNLCK);
        } else {
            if (write_slot(file, slot, note)) entry.slots_.push_back(slot);
            return;
        }
    }
} catch (const Failure&) {
    return;
}

std::vector<Register::Note> Register::notes() const {
    const auto file = File::open(path_, File::Access::read);
    if (!file) return {};
    return notes_in(*file, 0, slot_count(*file));
}

std::vector<Register::Note> Register::orphans() const {
    const auto file = File::open(path_, File::Access::read);
    std::vector<Note> found;
    if (file) add_orphans(*file, 0, slot_count(*file), found);
    return found;
}

void Register::erase_orphan(const Note& note) const {
    const auto file = File::open(path_, File::Access::read_write);
    if (!file || !lock_slot(*file, note.slot) || read_slot(*file, note.slot) != note.bytes) return;
    write_slot(*file, note.slot, {});
    if (note.slot + 1 == slot_count(*file)) shorten(*file);
}

}  // namespace qm::storage
