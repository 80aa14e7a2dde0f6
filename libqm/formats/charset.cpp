#include "libqm/formats/charset.h"

#include <fmt/format.h>

#include <cerrno>

#include "libqm/base/error.h"

namespace qm {
namespace {

constexpr auto unknown_ccsid = static_cast<Reason>(2111);
constexpr auto not_converted = static_cast<Reason>(2119);

std::string iconv_name(Charset charset) {
    const std::int32_t ccsid = charset.ccsid;
    const bool reversed = (charset.encoding & 0xF) == 2;
    switch (ccsid) {
        case 1208: return "UTF-8";
        case 1200:
        case 13488:
        case 17584: return reversed ? "UTF-16LE" : "UTF-16BE";
        case 1201: return "UTF-16BE";
        case 1202: return "UTF-16LE";
        case 1232: return "UTF-32BE";
        case 1234: return "UTF-32LE";
        case 878: return "KOI8-R";
        case 913: return "ISO-8859-3";
        case 914: return "ISO-8859-4";
        case 923: return "ISO-8859-15";
        case 950: return "BIG5";
        case 954: return "EUC-JP";
        case 970: return "EUC-KR";
        case 1051: return "HP-ROMAN8";
        case 1383: return "EUC-CN";
        case 1386: return "GBK";
        case 5026: return "IBM930";
        case 5035: return "IBM939";
        case 5488: return "GB18030";
        default: break;
    }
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
