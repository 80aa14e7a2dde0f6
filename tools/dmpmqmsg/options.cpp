#include "tools/dmpmqmsg/options.h"

#include <fmt/format.h>

#include <charconv>

#include "libqm/base/clock.h"
#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "libqm/manager/user.h"

namespace qm::cli {
namespace {

using Text = const std::string&;

DumpOptions::Delay parse_delay(std::string_view text) {
    using enum DumpOptions::Delay::Kind;
    constexpr std::int64_t day_ms = 86'400'000;
    if (text.starts_with('r'))
        return {as_put, text == "r" ? 100 : parse_number("-D r", text.substr(1), 0, 100'000)};
    const std::int64_t amount = parse_number("-D", text, -day_ms, day_ms);
    return {amount < 0 ? random : fixed, std::abs(amount)};
}

/// CCSID or CCSID:ENCODING, the encoding in hex. A CCSID of 0 is the manager's, which is UTF-8.
Charset parse_charset(std::string_view text) {
    const std::size_t colon = text.find(':');
    Charset charset{static_cast<std::int32_t>(parse_number("-P", text.substr(0, colon), 0, 65535))};
    if (charset.ccsid == 0) charset.ccsid = utf8_ccsid;
    if (colon != std::string_view::npos &&
        std::from_chars(text.begin() + colon + 1, text.end(), charset.encoding, 16).ptr != text.end())
        throw Error(Exit::usage, fmt::format("-P takes CCSID or CCSID:HEX, not '{}'", text));
    std::ignore = Transcoder{{}, charset};
    return charset;
}

void require_usage(bool holds, const char* problem, const char* cure = "") {
    if (!holds) throw Error(Exit::usage, problem, cure);
}

}  // namespace

void DumpOptions::add_to(Command& command) {
    add_ends_to(command);
    filter.add_to(command);

    command.group("Changes");
    command.flag("-h", strip_headers, "Strip dead-letter and transmission headers");
    command.flag("--no-expiry", no_expiry, "Make the messages last for ever");
    command
        .option("-C", "A|I|a|i|d|n", context,
                "Context: keep all (A, a), keep identity (I, i), default (d), none (n)")
        .one_of({"A", "I", "a", "i", "d", "n"});
    command.option(
        "-P", "CCSID[:ENCODING]", [this](Text text) { charset = parse_charset(text); },
        "Convert text messages to this character set");

    command.group("Pace");
    command.option(
        "-t", "COUNT",
        [this](Text text) {
            const std::int64_t count = parse_number("-t", text, -1);
            transaction_size = count < 0 ? std::nullopt : std::optional<std::uint64_t>{count};
        },
        "Commit after this many messages. Without it, or with -1, a load is all or nothing");
    command.option(
        "-w", "SECONDS", [this](Text text) { wait = parse_duration(text); },
        "With -I, wait this long for each further message");
    command.option(
        "-D", "MS|r[PERCENT]", [this](Text text) { delay = parse_delay(text); },
        "Wait before each put: so long, at random if negative, or with r as the messages were first put");
    forwarding.add_to(command);

    command.group("Output");
    command.option(
        "-d", "LETTERS", [this](Text text) { read_display_letters(text); },
        "a text column; A or p strings; t text lines; c application data as text; wN width; H no "
        "heading; i index; T age; N no descriptor; s summary, with M message and C correlation ids");
    command.flag("-q", quiet, "Print no totals");
    command.option("-b", "KB", ignored_buffer_size_, "No effect: a message of any size fits");
    command.flag("-c", ignored_client_mode_, "No effect: the manager is always local");
}

void DumpOptions::add_ends_to(Command& command) {
    manager.add_to(command);
    command.group("From and to");
    exclusive(
        {&command.option("-i", "QUEUE", input_queue, "Copy from this queue").completes(Completion::queue),
         &command.option("-I", "QUEUE", removed_queue_, "Move from this queue")
              .completes(Completion::queue)});
    command.option("-o", "QUEUE", output_queue, "Put on this queue").completes(Completion::queue);
    command
        .option(
            "-f", "FILE", [this](Text name) { files_.push_back({name}); },
            "The output after -i or -I, else the input. Twice: file to file. May be stdin or stdout")
        .completes(Completion::file);
    command
        .option(
            "-F", "FILE",
            [this](Text name) {
                files_.push_back({name, true});
            },
            "As -f, but overwrite without asking")
        .completes(Completion::file);
    command
        .option(
            "-a", "a|b", [this](Text mode) { append |= mode.find('a') != std::string::npos; },
            "a appends to the output file; b, binary, is how it is always written")
        .one_of({"a", "b", "ab", "ba"});
    command.flag("-p", purge_, "With -I and no output, discard the selected messages");
}

void DumpOptions::read_display_letters(std::string_view letters) {
    while (!letters.empty()) {
        const char letter = letters.front();
        letters.remove_prefix(1);
        switch (letter) {
            case 'a': style.text_column = true; break;
            case 'A':
            case 'p': style.data = ibm::DumpStyle::Data::strings; break;
            case 't': style.data = ibm::DumpStyle::Data::text; break;
            case 'c': style.appl_data_as_text = true; break;
            case 'N': style.without_descriptor = true; break;
            case 'H': no_heading = true; break;
            case 'i': show_index = true; break;
            case 'T': show_age = true; break;
            case 's': summary = true; break;
            case 'M': summary = summary_ids = true; break;
            case 'C': summary = summary_correl_ids = true; break;
            case 'w': {
                const std::string_view digits = letters.substr(0, letters.find_first_not_of("0123456789"));
                style.width = static_cast<std::size_t>(
                    std::max<std::int64_t>(parse_number("-d w", digits, 1, 1 << 20), 10));
                letters.remove_prefix(digits.size());
                break;
            }
            default: throw Error(Exit::usage, fmt::format("-d has no letter '{}'", letter));
        }
    }
}

void DumpOptions::settle() {
    removes = !removed_queue_.empty();
    if (removes) input_queue = removed_queue_;
    auto file = files_.begin();
    if (input_queue.empty() && file != files_.end()) input_file = *file++;
    if (output_queue.empty() && file != files_.end()) output_file = *file++;

    require_usage(!input_queue.empty() || input_file, "there is no input",
                  "Name a queue with -i or -I, or a file with -f.");
    require_usage(file == files_.end(), "there is more than one input or output",
                  "Give one input and one output: two of -i or -I, -o and -f.");
    require_usage(!purge_ || removes, "-p needs -I");
    require_usage(!removes || purge_ || output_file || !output_queue.empty(),
                  "-I has no output, so it would discard the messages",
                  "Name one with -o or -f, use -i to only look, or add -p to discard them.");
    require_usage(wait == Duration{0} || removes, "-w needs -I",
                  "To wait without removing, run qmbrowse in a loop.");
    require_usage(!delay || !output_queue.empty(), "-D needs -o");
    require_usage(!charset || !removes || output_queue.empty(),
                  "a move between queues never rewrites a body, as -P would",
                  "Copy with -i, or unload to a file with -P and load that.");
    require_usage(!removes || input_queue != output_queue || wait == Duration{0},
                  "-w would move a queue to itself for ever");
}

void DumpOptions::change(Descriptor& descriptor) const {
    if (strip_headers) {
        descriptor.dead_letter.reset();
        descriptor.transmission.reset();
    }
    if (no_expiry) descriptor.expires = {};
    if (context == "A" || context == "a") return;

    descriptor.ibm_form.clear();
    descriptor.put_time = current_time();
    descriptor.put_appl_type = context == "n" ? 0 : Descriptor{}.put_appl_type;
    descriptor.put_appl_name = context == "n" ? "" : "dmpmqmsg";
    descriptor.appl_origin_data.clear();
    if (context == "I" || context == "i") return;
    descriptor.user = context == "n" ? "" : current_user_name();
    descriptor.accounting_token.clear();
    descriptor.appl_identity_data.clear();
}

bool DumpOptions::changes_descriptors() const {
    return strip_headers || no_expiry || (context != "A" && context != "a");
}

}  // namespace qm::cli
