#pragma once

#include <cmqc.h>
#include <fmt/format.h>

#include <array>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>

#include "libqm/base/error.h"
#include "storage/model/descriptor.h"

// Reading and writing what a program passes to a verb.
namespace qm::mqi {

/// What a verb returns if it does not throw: MQRC_NONE, or the reason for MQCC_WARNING.
using Warning = MQLONG;

[[noreturn]] void refuse(MQLONG reason, const std::string& cause = {}, std::string cure = {});
/// Refuses with 2298.
[[noreturn]] void not_supported(std::string_view what);
/// The reason that a program is given for a failure on an open connection.
MQLONG reason_for(const Error& error);
/// The same for the exception that is being handled, which may be the store's.
MQLONG current_reason();

/// Refuses with 2046 if `options` has a bit that is not `known`, or more than one bit of any of the `rivals`.
void check_options(MQLONG options, MQLONG known, std::initializer_list<MQLONG> rivals = {});

/// Refuses with `reason` if the pointer is null.
template <class T>
T& required(T* pointer, MQLONG reason) {
    if (pointer == nullptr) refuse(reason, "a pointer is null");
    return *pointer;
}

/// Refuses a negative length with 2005, and a null buffer that is not empty with 2004.
std::string_view buffer_of(const void* buffer, MQLONG length);

/// Up to any NUL, and without trailing blanks. It reads nothing past a NUL.
std::string text_of(const MQCHAR* field, std::size_t size);
template <std::size_t size>
std::string text_of(const MQCHAR (&field)[size]) {
    return text_of(field, size);
}

/// Cuts the text, or pads it with blanks.
template <std::size_t size>
void set_text(MQCHAR (&field)[size], std::string_view text) {
    std::memset(field, ' ', size);
    text.copy(field, size);
}

MessageId id_of(const MQBYTE24& field);
void set_id(MQBYTE24& field, const MessageId& id);

/// What a pointer leads to or, if that is null, an offset from `base`. Null if neither is set.
void* pointed_to(void* pointer, void* base, MQLONG offset);
/// The text of an MQCHARV that lies in the structure at `base`, in UTF-8. A bad one is refused with `reason`.
std::string text_of(const MQCHARV& string, void* base, MQLONG reason);
/// Sets its length, and copies what fits. Returns false if there is a buffer, and it is too short.
bool set_text(MQCHARV& string, void* base, std::string_view text);

/// How to recognise a structure, and how long each of its versions is.
template <class T>
struct Layout {
    const char* name;
    T initial;
    MQLONG reason;
    /// 0 after the last version.
    std::array<std::size_t, 8> lengths{sizeof(T)};
};

/// A copy of a program's structure, made up to the latest version with initial values. If it has been
/// changed, as many bytes as the program's version has are written back at the end.
template <class T>
class Passed : public T {
public:
    Passed(void* address, const Layout<T>& layout) : T(layout.initial), address_(address) {
        if (address == nullptr) refuse(layout.reason, fmt::format("the {} is null", layout.name));
        // Every structure starts with its id and its version.
        std::memcpy(static_cast<T*>(this), address, sizeof T::StrucId + sizeof T::Version);
        if (std::memcmp(this->StrucId, layout.initial.StrucId, sizeof T::StrucId) != 0)
            refuse(layout.reason, fmt::format("the {} has the wrong StrucId", layout.name));
        if (this->Version >= 1 && this->Version <= std::ssize(layout.lengths))
            length_ = layout.lengths[static_cast<std::size_t>(this->Version - 1)];
        if (length_ == 0)
            refuse(layout.reason, fmt::format("{} has no version {}", layout.name, this->Version));
        std::memcpy(static_cast<T*>(this), address, length_);
    }
    Passed(const Passed&) = delete;
    Passed& operator=(const Passed&) = delete;
    ~Passed() {
        if (std::memcmp(address_, static_cast<T*>(this), length_) != 0)
            std::memcpy(address_, static_cast<T*>(this), length_);
    }

    /// Where the program's own is, from which its offsets count.
    [[nodiscard]] void* address() const { return address_; }
    T& operator*() { return *this; }

private:
    void* address_;
    std::size_t length_ = 0;
};

inline constexpr Layout<MQMD> md_layout{
    "MQMD", {MQMD_DEFAULT}, MQRC_MD_ERROR, {MQMD_LENGTH_1, MQMD_LENGTH_2}};
inline constexpr Layout<MQOD> od_layout{
    "MQOD", {MQOD_DEFAULT}, MQRC_OD_ERROR, {MQOD_LENGTH_1, MQOD_LENGTH_2, MQOD_LENGTH_3, MQOD_LENGTH_4}};
inline constexpr Layout<MQGMO> gmo_layout{"MQGMO",
                                          {MQGMO_DEFAULT},
                                          MQRC_GMO_ERROR,
                                          {MQGMO_LENGTH_1, MQGMO_LENGTH_2, MQGMO_LENGTH_3, MQGMO_LENGTH_4}};

}  // namespace qm::mqi
