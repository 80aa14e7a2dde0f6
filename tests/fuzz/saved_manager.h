#pragma once

#include <functional>

#include "storage/files/file.h"
#include "tests/fuzz/targets.h"

namespace qm::fuzz {

/// For targets that change their manager for good, so that each input finds the same one.
class SavedManager {
public:
    /// `prepare` is given a manager like that of `manager()`.
    explicit SavedManager(const std::function<void(Manager&)>& prepare) {
        Manager made = new_manager(saved_);
        prepare(made);
    }

    /// Makes a home with a copy of it, in place of the last. Nobody may have that open.
    [[nodiscard]] const Home& put_back() const {
        storage::remove_tree(copy_.path());
        std::filesystem::copy(saved_.path(), copy_.path(), std::filesystem::copy_options::recursive);
        return copy_;
    }

private:
    Home saved_{scratch() / "saved"};
    Home copy_{scratch() / "copy"};
};

}  // namespace qm::fuzz
