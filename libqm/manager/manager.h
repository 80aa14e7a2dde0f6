#pragma once

#include <memory>
#include <string>

#include "libqm/manager/home.h"

namespace qm {

namespace storage {
class Store;
}

/// A connection to one queue manager. It holds no lock: see `Transaction`.
class Manager {
public:
    /// Whether transactions on a manager that was ended fail with 2059, as all but administration should.
    enum class Need { running, any_state };

    /// An empty name means `Home::choose_manager`'s choice. Throws Error (2058) for an unknown manager.
    Manager(Home home, std::string_view name, Need need = Need::running);
    Manager(Manager&& other) noexcept;
    Manager& operator=(Manager&& other) noexcept;
    ~Manager();

    [[nodiscard]] const Home& home() const { return home_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] Need need() const { return need_; }
    /// For libqm alone.
    [[nodiscard]] storage::Store& store() const { return *store_; }

    /// Whether a commit through this connection has left work for a channel: see `forward`.
    [[nodiscard]] bool has_outgoing() const { return has_outgoing_; }
    void set_has_outgoing(bool value) { has_outgoing_ = value; }

private:
    Home home_;
    std::string name_;
    Need need_;
    std::unique_ptr<storage::Store> store_;
    bool has_outgoing_ = false;
};

}  // namespace qm
