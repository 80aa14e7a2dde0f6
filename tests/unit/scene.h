#pragma once

#include <doctest/doctest.h>
#include <stdlib.h>

#include <filesystem>
#include <string>
#include <vector>

#include "libqm/admin/life_cycle.h"
#include "libqm/base/error.h"
#include "libqm/manager/transaction.h"
#include "libqm/messages/browse.h"
#include "libqm/messages/put.h"
#include "libqm/mqsc/run.h"
#include "storage/model/packer.h"

namespace qm::test {

using Texts = std::vector<std::string>;

/// A home of its own, with real managers in it.
class Scene {
public:
    Scene() : home_(new_folder()) {}
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene() {
        std::error_code ignored;
        std::filesystem::remove_all(home_.path(), ignored);
    }

    [[nodiscard]] const Home& home() const { return home_; }
    [[nodiscard]] Manager open(std::string_view name) const { return {home_, name}; }
    /// Creates a manager, and runs the script on it.
    [[nodiscard]] Manager create(std::string_view name, std::string_view script = {}) const;

private:
    static std::filesystem::path new_folder() {
        // In memory, as these tests are not about syncs.
        std::string pattern = "/dev/shm/qmkit-test-XXXXXX";
        REQUIRE(::mkdtemp(pattern.data()) != nullptr);
        return pattern;
    }

    Home home_;
};

inline void define(Manager& manager, std::string_view script) {
    const MqscReport report = run_mqsc(manager, script);
    INFO(report.output);
    REQUIRE(report.failed == 0);
}

inline Manager Scene::create(std::string_view name, std::string_view script) const {
    create_manager(home_, name, {});
    Manager manager = open(name);
    define(manager, script);
    return manager;
}

inline void put(Manager& manager, const Address& address, const Texts& bodies,
                const Descriptor& descriptor = {}) {
    Putter putter{manager, address, {}};
    putter.describe(descriptor);
    for (const std::string& body : bodies) putter.add(body);
    putter.finish();
}

inline void visit(Manager& manager, std::string_view queue, const auto& see) {
    Browser browser{manager, queue, {}, Bodies::wanted};
    for (Chunk chunk; !(chunk = browser.next()).empty();) chunk.for_each(see);
}

inline Texts bodies(Manager& manager, std::string_view queue) {
    Texts found;
    visit(manager, queue, [&](const Message& message) { found.emplace_back(message.body); });
    return found;
}

/// The reason of the Error that `action` throws, or `none`.
inline Reason refusal_of(const auto& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.reason();
    }
    return Reason::none;
}

/// New messages, as one batch.
inline Batch batch_of(Manager& manager, const Texts& bodies, const Descriptor& descriptor = {}) {
    storage::Packer packer;
    packer.describe(descriptor, manager.new_ids(bodies.size()));
    for (const std::string& body : bodies) packer.add(body);
    return packer.take().front();
}

}  // namespace qm::test
