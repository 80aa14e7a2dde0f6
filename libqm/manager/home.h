#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace qm {

/// The folder in which managers live, and the spool that they share.
class Home {
public:
    explicit Home(std::filesystem::path path) : path_(std::move(path)) {}
    /// QM_HOME, else $XDG_DATA_HOME/qmkit, else ~/.local/share/qmkit.
    static Home from_environment();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path managers_folder() const { return path_ / "qmgrs"; }
    [[nodiscard]] std::filesystem::path manager_folder(std::string_view name) const;
    [[nodiscard]] std::filesystem::path spool_folder() const { return path_ / "spool"; }
    /// Where the files for a manager wait, whether it lives here or elsewhere.
    [[nodiscard]] std::filesystem::path inbox(std::string_view manager) const;

    [[nodiscard]] bool has(std::string_view manager) const;
    /// The managers' names, sorted.
    [[nodiscard]] std::vector<std::string> managers() const;

    /// The manager created with `crtmqm -q`.
    [[nodiscard]] std::optional<std::string> default_manager() const;
    /// An empty name means none.
    void set_default_manager(std::string_view name) const;
    /// `name` if it is given, else QM_NAME, else the default manager. Throws Error (2058) if there is none.
    [[nodiscard]] std::string choose_manager(std::string_view name) const;
    /// The same, but in the end the only manager, if there is just one. IBM's commands do not go so far.
    [[nodiscard]] std::string choose_manager_or_only(std::string_view name) const;

private:
    std::filesystem::path path_;
};

}  // namespace qm
