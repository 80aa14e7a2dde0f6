#pragma once

#include <memory>
#include <string>
#include <vector>

#include "libqm/manager/home.h"
#include "storage/model/descriptor.h"
#include "storage/model/time.h"

namespace qm {

class ManagerStore;

struct Outgoing;

/// A connection to one queue manager. It holds no lock between calls, and is for one thread at a time.
class Manager {
public:
    /// Whether transactions on a manager that was ended fail with 2059, as all but administration should.
    enum class Need { running, any_state };

    /// An empty name means `Home::choose_manager`'s choice. Throws Error (2058) for an unknown manager.
    Manager(Home home, std::string_view name, Need need = Need::running);
    /// For a manager that is not yet in its place.
    Manager(Home home, std::string name, std::unique_ptr<ManagerStore> store);
    Manager(Manager&& other) noexcept;
    Manager& operator=(Manager&& other) noexcept;
    ~Manager();

    [[nodiscard]] const Home& home() const { return home_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] Need need() const { return need_; }
    /// Whether it can only be read, as in a read-only copy of a home.
    [[nodiscard]] bool read_only() const;
    /// The first of `count` new, consecutive message ids. Each connection has a random series of its own, so
    /// no id comes twice even from a copy of the store.
    MessageId new_ids(std::uint64_t count);
    /// For libqm alone.
    [[nodiscard]] ManagerStore& store() const { return *store_; }

    [[nodiscard]] Outgoing& outgoing() const { return *outgoing_; }

    /// What the user should know of though no call has failed, such as a stalled channel or a dead letter,
    /// since this was last called. Each is a sentence, and on further lines its cure.
    std::vector<std::string> take_warnings();
    /// From now on, the warnings of every manager of this process go to `handler` at once, and are not kept.
    static void handle_warnings(void (*handler)(const std::string&));
    void warn(std::string warning);

private:
    Home home_;
    std::string name_;
    Need need_;
    std::unique_ptr<ManagerStore> store_;
    std::unique_ptr<Outgoing> outgoing_;
    std::vector<std::string> warnings_;
    MessageId next_id_;
};

}  // namespace qm
