#include "libqm/mqi/arguments.h"

#include <bit>

#include "libqm/headers/charset.h"
#include "storage/failure.h"

namespace qm::mqi {

void refuse(MQLONG reason, const std::string& cause, std::string cure) {
    throw Error{Reason{reason}, cause, std::move(cure)};
}

void not_supported(std::string_view what) {
    refuse(MQRC_FUNCTION_NOT_SUPPORTED, fmt::format("qmkit does not support {}", what));
}

MQLONG reason_for(const Error& error) {
    if (error.reason() == Reason::q_mgr_not_available) return MQRC_CONNECTION_BROKEN;
    if (error.reason() == Reason::storage_medium_full) return MQRC_Q_SPACE_NOT_AVAILABLE;
    if (error.reason() != Reason::none) return static_cast<MQLONG>(error.reason());
    return error.exit() == Exit::try_later ? MQRC_RESOURCE_PROBLEM : MQRC_UNEXPECTED_ERROR;
}

MQLONG current_reason() {
    try {
        throw;
    } catch (const storage::Failure& failure) {
        // Any other reason would tell the program that it can safely repeat the call.
        if (failure.kind() == storage::Failure::Kind::unsynced) return MQRC_CALL_INTERRUPTED;
        if (failure.kind() == storage::Failure::Kind::replaced) return MQRC_CONNECTION_BROKEN;
        return reason_for(current_error());
    } catch (const std::exception&) {
        return reason_for(current_error());
    }
}

void check_options(MQLONG options, MQLONG known, std::initializer_list<MQLONG> rivals) {
    if (const auto unknown = static_cast<unsigned>(options & ~known))
        refuse(MQRC_OPTIONS_ERROR, fmt::format("the options {:#x} are not valid here", unknown));
    for (const MQLONG group : rivals)
        if (const auto chosen = static_cast<unsigned>(options & group); std::popcount(chosen) > 1)
            refuse(MQRC_OPTIONS_ERROR, fmt::format("the options {:#x} exclude each other", chosen));
}

std::string_view buffer_of(const void* buffer, MQLONG length) {
    if (length < 0) refuse(MQRC_BUFFER_LENGTH_ERROR, "a length is negative");
    if (length == 0) return "";
    return {&required(static_cast<const char*>(buffer), MQRC_BUFFER_ERROR), static_cast<std::size_t>(length)};
}

std::string text_of(const MQCHAR* field, std::size_t size) {
    const std::string_view text{field, ::strnlen(field, size)};
    return std::string{text.substr(0, text.find_last_not_of(' ') + 1)};
}

MessageId id_of(const MQBYTE24& field) {
    return {std::to_array(field)};
}

void set_id(MQBYTE24& field, const MessageId& id) {
    std::memcpy(field, id.bytes.data(), sizeof field);
}

void* pointed_to(void* pointer, void* base, MQLONG offset) {
    if (pointer != nullptr || offset == 0) return pointer;
    return static_cast<char*>(base) + offset;
}

std::string text_of(const MQCHARV& string, void* base, MQLONG reason) {
    const auto* start = static_cast<const char*>(pointed_to(string.VSPtr, base, string.VSOffset));
    if (string.VSLength == 0 || (start == nullptr && string.VSLength == MQVS_NULL_TERMINATED)) return {};
    if (start == nullptr || string.VSLength < MQVS_NULL_TERMINATED)
        refuse(reason, "an MQCHARV has a bad length, or no address");
    std::string text = string.VSLength == MQVS_NULL_TERMINATED
                           ? std::string{start}
                           : std::string{start, static_cast<std::size_t>(string.VSLength)};
    return string.VSCCSID <= 0 || string.VSCCSID == utf8_ccsid ? text
                                                               : Transcoder{{string.VSCCSID}, {}}(text);
}

bool set_text(MQCHARV& string, void* base, std::string_view text) {
    auto* start = static_cast<char*>(pointed_to(string.VSPtr, base, string.VSOffset));
    const MQLONG room = string.VSBufSize;
    string.VSLength = static_cast<MQLONG>(text.size());
    if (start == nullptr || room <= 0) return true;
    text.copy(start, static_cast<std::size_t>(room));
    return string.VSLength <= room;
}

}  // namespace qm::mqi
