#include "libqm/rights/authority.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>

#include "libqm/base/names.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/attribute.h"

namespace qm {
namespace {

/// In the order of `Authority`, and then the words for groups of them.
constexpr std::string_view all_authority_words =
    "ALTUSR BROWSE CHG CLR CONNECT CRT DLT DSP GET INQ PUT PASSALL PASSID SET SETALL SETID CTRL CTRLX PUB "
    "SUB RESUME SYSTEM REROUTE MOVE ALL ALLADM ALLMQI NONE";
constexpr std::size_t authority_count = static_cast<std::size_t>(Authority::move) + 1;

/// ALLADM
Authorities administrative(std::string_view object_type) {
    using enum Authority;
    if (object_type == "RQMNAME") return 0;
    Authorities result = authorities(chg, dlt, dsp);
    if (has_word("QUEUE TOPIC", object_type)) result |= authorities(clr);
    if (has_word("CHANNEL LISTENER SERVICE TOPIC QMGR", object_type)) result |= authorities(ctrl);
    if (object_type == "CHANNEL") result |= authorities(ctrlx);
    return result;
}

/// ALLMQI
Authorities for_applications(std::string_view object_type) {
    using enum Authority;
    constexpr Authorities context = authorities(passall, passid, setall, setid);
    if (object_type == "QUEUE") return context | authorities(browse, get, inq, put, set);
    if (object_type == "TOPIC") return context | authorities(pub, sub, resume);
    if (object_type == "QMGR") return authorities(altusr, connect, inq, set, setall, setid);
    if (object_type == "RQMNAME") return context | authorities(put);
    if (object_type == "PROCESS") return authorities(inq, set);
    return has_word("NAMELIST AUTHINFO", object_type) ? authorities(inq) : 0;
}

using Qualifiers = std::span<const std::string>;

bool qualifiers_match(Qualifiers profile, Qualifiers name) {
    // matched[n]: whether the profile so far covers exactly the first n qualifiers of the name.
    std::vector<bool> matched(name.size() + 1);
    matched[0] = true;
    for (const std::string& part : profile) {
        std::vector<bool> next(matched.size());
        for (std::size_t n = 0; n < next.size(); ++n)
            next[n] = part == "**"
                          ? matched[n] || (n > 0 && next[n - 1])
                          : n > 0 && matched[n - 1] && ::fnmatch(part.c_str(), name[n - 1].c_str(), 0) == 0;
        matched = std::move(next);
    }
    return matched.back();
}

std::string authority_key(const AuthorityRecord& record) {
    return fmt::format("{} {} {} {}", record.object_type, record.profile, record.entity.keyword(),
                       record.entity.name);
}

}  // namespace

std::string_view authority_object_type(ObjectClass object_class) {
    switch (object_class) {
        case ObjectClass::manager: return "QMGR";
        case ObjectClass::queue: return "QUEUE";
        case ObjectClass::channel: return "CHANNEL";
        case ObjectClass::client_channel: return "CLNTCONN";
        case ObjectClass::listener: return "LISTENER";
        case ObjectClass::namelist: return "NAMELIST";
        case ObjectClass::process: return "PROCESS";
        case ObjectClass::topic: return "TOPIC";
        case ObjectClass::service: return "SERVICE";
        case ObjectClass::authinfo: return "AUTHINFO";
        case ObjectClass::comminfo: return "COMMINFO";
        case ObjectClass::subscription: break;
    }
    return {};
}

std::string_view authority_words() {
    return all_authority_words;
}

std::optional<Authorities> parse_authority(std::string_view word, std::string_view object_type) {
    if (word == "NONE") return 0;
    if (word == "ALLADM") return administrative(object_type);
    if (word == "ALLMQI") return for_applications(object_type);
    if (word == "ALL")
        return administrative(object_type) | for_applications(object_type) |
               (object_type == "QMGR" ? authorities(Authority::system) : 0);
    const auto words = words_of(all_authority_words);
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) return std::nullopt;
    return authorities(static_cast<Authority>(found - words.begin()));
}

std::vector<std::string> authority_names(Authorities set) {
    if (set == 0) return {"NONE"};
    const auto words = words_of(all_authority_words);
    std::vector<std::string> names;
    for (std::size_t index = 0; index < authority_count; ++index)
        if ((set & authorities(static_cast<Authority>(index))) != 0) names.emplace_back(words[index]);
    return names;
}

bool is_valid_profile(std::string_view profile) {
    std::string plain{profile};
    std::ranges::replace_if(
        plain, [](char c) { return c == '*' || c == '?'; }, 'X');
    return profile == "@class" || is_valid_name(plain);
}

bool profile_matches(std::string_view profile, std::string_view name) {
    return qualifiers_match(split(profile, '.'), split(name, '.'));
}

std::optional<AuthorityRecord> find_authority(Transaction& tx, const AuthorityRecord& key) {
    return tx.find<AuthorityRecord>(authority_key(key));
}

std::vector<AuthorityRecord> list_authorities(Transaction& tx, std::string_view object_type,
                                              std::string_view profile) {
    if (object_type.empty()) return tx.list<AuthorityRecord>();
    return tx.list<AuthorityRecord>(fmt::format("{} {}{}", object_type, profile, profile.empty() ? "" : " "));
}

std::vector<AuthorityRecord> authorities_for(Transaction& tx, std::string_view object_type,
                                             std::string_view name) {
    std::map<std::string, AuthorityRecord> found;
    const auto take = [&](std::string_view start, char next) {
        for (const AuthorityRecord& record :
             tx.list<AuthorityRecord>(fmt::format("{} {}{}", object_type, start, next)))
            if (record.profile == name || record.profile == "@class" || profile_matches(record.profile, name))
                found.emplace(authority_key(record), record);
    };
    take(name, ' ');
    take("@class", ' ');
    // Up to its first wildcard, a generic profile is a start of the name. A.** also covers A itself.
    const std::string starts = fmt::format("{}.", name.substr(0, longest_name));
    for (std::size_t length = 0; length <= starts.size(); ++length)
        for (const char wildcard : {'*', '?'}) take(std::string_view{starts}.substr(0, length), wildcard);

    std::vector<AuthorityRecord> records;
    records.reserve(found.size());
    for (auto& [key, record] : found) records.push_back(std::move(record));
    return records;
}

void save_authority(Transaction& tx, const AuthorityRecord& record) {
    tx.save(authority_key(record), record);
}

bool erase_authority(Transaction& tx, const AuthorityRecord& key) {
    return tx.erase<AuthorityRecord>(authority_key(key));
}

}  // namespace qm
