#include "libqm/base/error.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "storage/failure.h"

namespace qm {
namespace {

Error error_from(const storage::Failure& failure) {
    using enum storage::Failure::Kind;
    switch (failure.kind()) {
        case disk_full: return {Reason::storage_medium_full, failure.what()};
        case damaged: return {Reason::object_damaged, failure.what()};
        case newer_format:
            return {Exit::refused, failure.what(), "Use the release of qmkit that wrote it, or a later one."};
        case replaced:
        case busy: return {Exit::try_later, failure.what(), "Try again when the other command has finished."};
        case denied:
            return {Reason::not_authorized, failure.what(),
                    "Run the command as the manager's owner, or check the permissions of that path."};
        case unsynced:
            return {Reason::resource_problem, failure.what(),
                    "Check the disk. Then look at the queue before you repeat the command."};
        case io: break;
    }
    return {Reason::resource_problem, failure.what()};
}

}  // namespace

Error::Error(Reason reason, const std::string& what, std::string cure)
    : std::runtime_error(what), reason_(reason), exit_(Exit::refused), cure_(std::move(cure)) {
    const auto* info = find_reason(reason);
    if (!info) return;
    // A few codes report success, but an Error never does.
    if (info->exit != Exit::done) exit_ = info->exit;
    if (cure_.empty()) cure_ = info->cure;
}

Error::Error(Exit exit, const std::string& what, std::string cure)
    : std::runtime_error(what), exit_(exit), cure_(std::move(cure)) {}

std::string Error::summary() const {
    // A line break in quoted text could pass for the start of a cure.
    std::string cause = printable(what());
    if (reason_ == Reason::none) return cause;
    return fmt::format("{} ({})", cause, to_string(reason_));
}

Error current_error() {
    try {
        throw;
    } catch (const Error& error) {
        return error;
    } catch (const storage::Failure& failure) {
        return error_from(failure);
    } catch (const std::bad_alloc&) {
        return {Reason::resource_problem, "out of memory", "Free some memory, or raise the process's limit."};
    } catch (const std::system_error& error) {
        return {Reason::resource_problem, error.what()};
    } catch (const std::exception& error) {
        return {Reason::unexpected_error, error.what()};
    }
}

}  // namespace qm
