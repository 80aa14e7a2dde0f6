#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>

namespace qm::storage {

/// The one exception that storage throws. The transaction that met it has changed nothing, unless it is
/// `unsynced`: the commit then stands, and a power cut may or may not take it back.
class Failure : public std::runtime_error {
public:
    enum class Kind { io, unsynced, disk_full, denied, damaged, newer_format, busy, replaced };

    Failure(Kind kind, const std::string& what) : std::runtime_error(what), kind_(kind) {}
    /// "cannot ACTION PATH: ..." for the system error `number`.
    static Failure from_errno(int number, std::string_view action, const std::filesystem::path& path);

    [[nodiscard]] Kind kind() const { return kind_; }
    /// Another command is the cause, and nothing is wrong with the store.
    [[nodiscard]] bool is_passing() const { return kind_ == Kind::busy || kind_ == Kind::replaced; }

private:
    Kind kind_;
};

/// For work that goes on past damage: runs `read`, and returns what it found damaged, if anything.
std::optional<std::string> damage_in(const auto& read) {
    try {
        read();
    } catch (const Failure& failure) {
        if (failure.kind() != Failure::Kind::damaged) throw;
        return failure.what();
    }
    return std::nullopt;
}

}  // namespace qm::storage
