#include "libqm/base/text.h"
#include "libqm/objects/topic_string.h"
#include "tools/common/forwarding.h"
#include "tools/common/interrupt.h"
#include "tools/common/line_feed.h"
#include "tools/common/manager_option.h"
#include "tools/common/message_printer.h"
#include "tools/common/output.h"
#include "tools/common/publishing.h"
#include "tools/common/terminal.h"
#include "tools/qmput/delay_options.h"
#include "tools/qmput/descriptor_options.h"
#include "tools/qmput/file_feed.h"
#include "tools/qmput/request_option.h"
#include "tools/qmput/topic_options.h"

using namespace qm;
using namespace qm::cli;
using namespace std::chrono_literals;

namespace {

class Put {
public:
    explicit Put(Command& command);
    int run(char** argv);

private:
    [[nodiscard]] PutOptions put_options() const;
    void put_input(Manager& manager, Putter& putter, const std::function<void()>& after_pause);
    [[nodiscard]] MessagePrinter::Form reply_form() const;
    [[nodiscard]] std::string progress_made(const Putter& putter) const;
    [[nodiscard]] bool needs_whole_input() const {
        return !dedupe_key_.empty() || !descriptor_.group_id().empty();
    }

    std::string queue_, dedupe_key_;
    std::vector<std::string> bodies_, files_;
    bool nul_ = false, json_ = false, atomic_ = false, print_ids_ = false;
    ManagerOption manager_;
    DescriptorOptions descriptor_;
    DelayOptions delay_;
    RequestOption request_;
    Forwarding forwarding_;
    TopicOptions topic_;
    PublishWarnings warnings_;
    std::optional<LineFeed> feed_;
    std::optional<FileFeed> file_feed_;
};

Put::Put(Command& command) {
    command.option("QUEUE", "QUEUE[@QMGR]", queue_, "The queue; QUEUE@QMGR if it is on another manager")
        .required()
        .completes(Completion::queue);
    manager_.add_with_argument_to(command);

    command.group("Input (default: one message for each line of standard input)");
    exclusive(
        {&command.option("--body", "TEXT", bodies_, "One message with this body. Repeatable").may_be_empty(),
         &command.option("--file", "FILE...", files_, "One message for each file; - is all of standard input")
              .takes_several()
              .completes(Completion::file),
         &command.flag("-0,--null", nul_, "A NUL ends each message"),
         &command.flag("--json", json_, "Each JSON object is a message, as qmbrowse --json prints it")});

    descriptor_.add_to(command);

    command.group("Delivery");
    command.flag("--atomic", atomic_, "Store all the messages or none");
    Option& dedupe = command.option("--dedupe-key", "KEY", dedupe_key_,
                                    "For 7 days, a rerun with this key puts nothing. Implies --atomic");
    delay_.add_to(command);
    command.flag("--print-ids", print_ids_, "Print each message's id once it is stored");
    request_.add_to(command).excludes(dedupe);
    forwarding_.add_to(command);

    topic_.add_to(command);
}

int Put::run(char** argv) {
    const Address address = topic_.address(queue_);
    PutOptions options = put_options();
    Manager manager = manager_.open();
    forwarding_.apply_to(manager);
    std::optional<ReplyQueue> replies;
    if (request_.wanted()) {
        const Address& named = descriptor_.descriptor().reply_to;
        if (topic_of(address) || (!named.manager.empty() && named.manager != manager.name()))
            throw Error{Exit::usage,
                        "--wait-reply needs a request to a queue, and its reply on this manager"};
        request_.apply_to(options, replies.emplace(manager, named.queue), descriptor_.descriptor());
    }
    const auto print_replies = [&] {
        if (replies) request_.print_replies(manager, *replies, reply_form());
    };
    Putter putter{manager, address, std::move(options)};
    try {
        put_input(manager, putter, print_replies);
        putter.finish();
    } catch (const std::exception&) {
        const Error error = current_error();
        report(error);
        note(progress_made(putter));
        if (feed_) feed_->rescue(command_line_of(arguments_of(argv)), needs_whole_input());
        if (file_feed_) file_feed_->rescue(arguments_of(argv));
        warnings_.finally(putter.publications());
        replies.reset();
        end_if_interrupted();
        return status(error.exit());
    }
    warnings_.finally(putter.publications());
    if (!putter.dynamic_queue().empty())
        note(fmt::format("created queue {} from the model", putter.dynamic_queue()));
    if (putter.was_duplicate()) {
        note(fmt::format("these messages were put before with the key {}; nothing was stored",
                         printable(dedupe_key_)));
        if (forwarding_.confirms())
            warn(
                "--confirm waits for any that are still on their way, and cannot tell whether the others "
                "were dead-lettered");
    } else if (is_terminal(Stream::error) && !replies) {
        note(fmt::format("put {} on {}", counted(putter.stored(), "message"), queue_));
    }
    flush();
    release_interrupts();
    forwarding_.confirm(manager);
    print_replies();
    replies.reset();
    end_if_interrupted();
    return status(Exit::done);
}

PutOptions Put::put_options() const {
    PutOptions options{.atomic = atomic_,
                       .dedupe_key = dedupe_key_,
                       .group_id = descriptor_.group_id(),
                       .application = "qmput",
                       .lifetime = descriptor_.lifetime()};
    options.cancelled = interrupted;
    options.before_forwarding = [] { flush(); };
    if (print_ids_) options.on_stored = print_id;
    if (bodies_.empty() && files_.empty()) options.commit_weight = LineFeed::commit_weight();
    delay_.apply_to(options);
    topic_.apply_to(options);
    return options;
}

/// A reply is printed in the form in which its request was given.
MessagePrinter::Form Put::reply_form() const {
    using enum MessagePrinter::Form;
    if (json_) return json;
    if (nul_) return nul;
    return files_.empty() ? lines : raw;
}

void Put::put_input(Manager& manager, Putter& putter, const std::function<void()>& after_pause) {
    if (!json_) putter.describe(descriptor_.descriptor(), descriptor_.id());
    for (const auto& body : bodies_) putter.add(body);
    if (!bodies_.empty()) return;
    catch_interrupts(5s);
    if (!files_.empty()) return file_feed_.emplace(manager.home(), putter, files_).put();

    feed_.emplace(manager.home(), putter,
                  LineReader{Input{}, nul_ ? LineReader::Ending::nul : LineReader::Ending::newline},
                  [&, after_pause] {
                      flush();
                      warnings_.meanwhile(putter.publications());
                      after_pause();
                  });
    if (!json_) return feed_->put_bodies(nul_ ? LineFeed::EmptyLine::message : LineFeed::EmptyLine::skipped);
    MessageJsonReader reader{descriptor_.id(), descriptor_.descriptor()};
    feed_->put_json(reader, [this](const Descriptor& read) { request_.note_own_descriptor(read); });
}

std::string Put::progress_made(const Putter& putter) const {
    const std::uint64_t stored = putter.stored();
    std::string text = fmt::format("stored {}", counted(stored, "message"));
    if (atomic_ || needs_whole_input()) return text;
    if (feed_ && feed_->objects_share_lines())
        return fmt::format("{}; go on from object {}", text, stored + 1);
    if (feed_)
        return fmt::format("{}; go on from {} {}", text, nul_ ? "record" : "line",
                           feed_->first_unstored_line());
    if (stored < files_.size()) return fmt::format("{}; go on from file {}", text, printable(files_[stored]));
    return text;
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"qmput", "put messages on a queue"};
    command
        .describe(
            "Puts one message for each line of standard input. LF or CRLF ends a line, and empty lines are "
            "skipped. Exit status 0 means that every message is synced to disk.\n\n"
            "Messages are committed in batches, and whenever the input pauses. After a failure, qmput says "
            "how many were stored and from which line to go on. What it has read from a pipe and not stored, "
            "it saves in a private file, and it prints the command that puts that file.")
        .example("Put one message", "qmput ORDERS QM1 --body hello")
        .example("Send files to another manager, all or none", "qmput ORDERS@QM2 QM1 --atomic --file *.xml")
        .example("Ask, and print the reply", "qmput PRICES@QM2 QM1 --body gold --wait-reply 5s")
        .example("Copy messages whole", "qmbrowse ORDERS QM1 --json | qmput ORDERS QM2 --json");
    Put put{command};
    return command.action([&] { return put.run(argv); }).run(argc, argv);
}
