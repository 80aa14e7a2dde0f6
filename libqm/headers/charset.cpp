#include "libqm/headers/charset.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "libqm/base/error.h"

namespace qm {
namespace {

constexpr auto unknown_ccsid = static_cast<Reason>(2111);
constexpr auto not_converted = static_cast<Reason>(2119);

struct CharsetName {
    std::int32_t ccsid;
    std::string_view name;
};

/// The character sets that iconv does not call IBMnnn. Some are IBM's extensions of the set that is named:
/// their further characters are refused, and never changed.
// clang-format off
constexpr CharsetName charset_names[] = {
    {737, "CP737"}, {838, "IBM9030"}, {878, "KOI8-R"}, {913, "ISO-8859-3"}, {914, "ISO-8859-4"},
    {919, "ISO-8859-10"}, {923, "ISO-8859-15"}, {949, "EUC-KR"}, {950, "BIG5"}, {954, "EUC-JP"},
    {964, "EUC-TW"}, {970, "EUC-KR"}, {1051, "HP-ROMAN8"}, {1125, "CP1125"}, {1168, "KOI8-U"},
    {1201, "UTF-16BE"}, {1202, "UTF-16LE"}, {1203, "UTF-16LE"}, {1204, "UTF-16"}, {1205, "UTF-16"},
    {1208, "UTF-8"}, {1209, "UTF-8"}, {1232, "UTF-32BE"}, {1233, "UTF-32BE"}, {1234, "UTF-32LE"},
    {1235, "UTF-32LE"}, {1236, "UTF-32"}, {1237, "UTF-32"}, {1275, "MACINTOSH"}, {1282, "CP1282"},
    {1283, "MAC-CYRILLIC"}, {1286, "MAC-IS"}, {1363, "CP949"}, {1370, "BIG5"}, {1373, "BIG5"},
    {1375, "BIG5-HKSCS"}, {1381, "EUC-CN"}, {1383, "EUC-CN"}, {1386, "GBK"}, {1392, "GB18030"},
    {5012, "ISO-8859-8"}, {5026, "IBM930"}, {5035, "IBM939"}, {5039, "SHIFT_JIS"}, {5050, "EUC-JP"},
    {5054, "ISO-2022-JP"}, {5471, "BIG5-HKSCS"}, {5488, "GB18030"}, {8612, "IBM420"}, {9005, "ISO-8859-7"},
    {9447, "CP1255"}, {9449, "CP1257"}, {25546, "ISO-2022-KR"}, {33722, "EUC-JP"},
};
// clang-format on

std::string iconv_name(Charset charset) {
    const std::int32_t ccsid = charset.ccsid;
    if (ccsid == 1200 || ccsid == 13488 || ccsid == 17584 || ccsid == 61952)
        return (charset.encoding & 0xF) == 2 ? "UTF-16LE" : "UTF-16BE";
    if (const auto* known = std::ranges::find(charset_names, ccsid, &CharsetName::ccsid);
        known != std::end(charset_names))
        return std::string{known->name};
    // The Windows code pages have a second CCSID, 4096 higher, for their form with the euro sign.
    if (ccsid >= 1250 && ccsid <= 1258) return fmt::format("CP{}", ccsid);
    if (ccsid >= 5346 && ccsid <= 5354) return fmt::format("CP{}", ccsid - 4096);
    return fmt::format("IBM{:03}", ccsid);
}

/// False if the text cannot be converted.
bool run_iconv(iconv_t state, std::string_view text, std::string& result) {
    ::iconv(state, nullptr, nullptr, nullptr, nullptr);
    char* input = const_cast<char*>(text.data());  // iconv only reads through it.
    std::size_t left = text.size();
    for (bool finished = false; !finished;) {
        const std::size_t used = result.size();
        std::size_t room = left + left / 4 + 16;
        result.resize(used + room);
        char* output = result.data() + used;
        // A last call without input returns a stateful character set to its initial state.
        finished = left == 0;
        const std::size_t outcome = ::iconv(state, finished ? nullptr : &input, &left, &output, &room);
        if (outcome == static_cast<std::size_t>(-1) && errno != E2BIG) return false;
        result.resize(result.size() - room);
    }
    return true;
}

/// EBCDIC text ends its lines with NL, which iconv makes U+0085 and IBM MQ a line feed.
void replace_next_lines(std::string& utf8) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < utf8.size(); ++i) {
        const bool next_line = utf8[i] == '\xC2' && utf8[i + 1] == '\x85';
        utf8[kept++] = next_line ? '\n' : utf8[i];
        if (next_line) ++i;
    }
    utf8.resize(kept);
}

}  // namespace

Transcoder::Transcoder(Charset from, Charset to) : from_(from), to_(to) {
    iconv_t state = ::iconv_open(iconv_name(to).c_str(), iconv_name(from).c_str());
    if (reinterpret_cast<std::intptr_t>(state) == -1)
        throw Error(unknown_ccsid, fmt::format("iconv cannot convert CCSID {} to {}", from.ccsid, to.ccsid),
                    "iconv -l lists the character sets that this system has.");
    state_.reset(state);
    std::string newline;
    maps_newline_ = to.ccsid == utf8_ccsid && run_iconv(state, "\x15", newline) && newline == "\xC2\x85";
}

std::string Transcoder::operator()(std::string_view text) const {
    std::string result;
    if (!run_iconv(state_.get(), text, result))
        throw Error(not_converted,
                    fmt::format("the text in CCSID {} has no form in {}", from_.ccsid, to_.ccsid));
    if (maps_newline_) replace_next_lines(result);
    return result;
}

}  // namespace qm
