#include "tools/dmpmqmsg/job.h"

#include "libqm/base/clock.h"
#include "libqm/base/text.h"
#include "libqm/formats/dump_reader.h"
#include "libqm/messages/browse.h"
#include "libqm/messages/get.h"
#include "libqm/messages/move.h"
#include "tools/common/handover.h"
#include "tools/common/input.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/dmpmqmsg/pipe_as_output.h"

namespace qm::cli {

using namespace std::chrono_literals;

namespace {

/// A copy from file to file needs no home otherwise, and so may run where none is set.
Home home_for_rescue() try { return Home::from_environment(); } catch (const Error&) {
    return Home{std::filesystem::temp_directory_path()};
}

}  // namespace

void DumpJob::run(char** argv) {
    if (!options_.input_queue.empty() || !options_.output_queue.empty()) manager_ = options_.manager.open();
    if (manager_) options_.forwarding.apply_to(*manager_);
    if (options_.charset) conversion_.emplace(*options_.charset);
    try {
        transfer();
    } catch (const std::exception&) {
        say_how_far();
        if (piped_) rescue(argv);
        throw;
    }
    release_interrupts();
    if (!options_.quiet) print_totals();
    if (options_.summary) summary_.print(options_.summary_ids, options_.summary_correl_ids);
    if (!options_.output_queue.empty()) options_.forwarding.confirm(*manager_);
}

void DumpJob::transfer() {
    catch_interrupts(5s);
    // A copy that rewrites bodies or keeps a pace is a browse and a put. Any other moves only references.
    const bool between_queues = !options_.input_queue.empty() && !options_.output_queue.empty();
    if (between_queues && (options_.removes || (!options_.charset && !options_.delay)))
        return move_between_queues();

    std::optional<PipeAsOutput> pipe;
    if (std::error_code no_such_file;
        options_.removes && options_.output_file && std::filesystem::is_fifo(output_name_, no_such_file)) {
        // Opening it may take long, so a mistyped queue is refused first.
        static_cast<void>(Getter{*manager_, options_.input_queue, {}});
        pipe.emplace(std::exchange(output_name_, "stdout"));
    }

    if (options_.input_file) {
        read_files();
    } else if (options_.removes) {
        drain_queue();
    } else {
        browse_queue();
    }
    if (file_output_) {
        file_output_->finish();
        written_.files = file_output_->files();
    }
    if (queue_output_) queue_output_->finish();
}

/// Each reader calls this once its input is open, so that a mistyped input costs no output file its content.
void DumpJob::open_output() {
    if (options_.output_file) file_output_.emplace(options_, output_name_, manager_ ? manager_->name() : "");
    if (!options_.output_queue.empty()) queue_output_.emplace(options_, *manager_);
}

void DumpJob::read_files() {
    const FileNames names{options_.input_file->name};
    read_file(names.name({}));
    while (names.numbered()) {
        const std::string next = names.name({read_.files + 1, read_.messages + 1, written_.messages + 1});
        if (!std::filesystem::exists(next) || next == last_file_) return;
        read_file(next);
    }
}

void DumpJob::read_file(const std::string& name) {
    Input input{name == "stdin" ? "-" : name};
    std::string shown_name = input.name();
    const bool stores = !options_.output_queue.empty() ||
                        (options_.output_file && !FileOutput::is_standard_output(output_name_));
    if (input.is_pipe() && stores && read_.files == 0) {
        if (!options_.output_queue.empty()) open_output();
        input.tap(piped_.emplace(home_for_rescue(), name).tap());
    }
    LineReader& lines = lines_.emplace(std::move(input));
    ibm::DumpReader reader{shown_name, [&] { return lines.next_lines(); }};
    lines.limit(ibm::DumpReader::longest_line, [&](std::size_t /*length*/) { reader.refuse_long_line(); });
    const auto next = [&] {
        try {
            return reader.next(current_time());
        } catch (const Error&) {
            if (queue_output_) queue_output_->flush();
            throw;
        }
    };

    last_file_ = name;
    const auto first = next();
    if (++read_.files == 1 && !queue_output_) open_output();
    const auto goes_on_after = [&](const std::optional<ibm::Decoded>& message) {
        if (message) offer(message->view(), reader.data_size());
        return message && read_.messages != options_.filter.range().last;
    };
    const auto offer_all = [&] {
        for (bool more = goes_on_after(first); more;) more = goes_on_after(next());
    };
    queue_output_ ? queue_output_->overlap(offer_all) : offer_all();
}

void DumpJob::browse_queue() {
    Browser browser{*manager_, options_.input_queue, {.limit = options_.filter.range().last}, Bodies::wanted};
    open_output();
    for (Chunk chunk = browser.next(); !chunk.empty(); chunk = browser.next()) {
        chunk.for_each([&](const Message& message) { offer(message, ibm::data_size(message)); });
        throw_if_interrupted();
    }
}

void DumpJob::drain_queue() {
    const std::uint64_t at_once = options_.transaction_size.value_or(0);
    GetOptions options{.selection = options_.filter.selection(),
                       .wait = options_.wait,
                       .at_once = at_once > 0 ? at_once : UINT64_MAX,
                       .cancelled = interrupted,
                       .takes_delayed = true};
    const auto unload = [&](const Message& message) {
        read_.add(ibm::data_size(message));
        pass_on(message, options_.filter.range().first + read_.messages - 1);
    };
    if (FileOutput::is_standard_output(output_name_)) {
        Handover handover;
        Getter getter{*manager_, options_.input_queue, handover.prepare(std::move(options))};
        open_output();
        removed_.reset();
        handover.drain(getter, [&](const Message& message, bool /*like_last*/) {
            unload(message);
            file_output_->flush();
        });
        if (interrupted()) removed_ = handover.count();
        return throw_if_interrupted();
    }

    Getter getter{*manager_, options_.input_queue, std::move(options)};
    open_output();
    for (;;) {
        const Chunk& chunk = getter.claim();
        throw_if_interrupted();
        if (chunk.empty()) return;
        chunk.for_each(unload);
        if (file_output_) file_output_->commit();
        getter.settle();
        removed_ = read_.messages;
    }
}

void DumpJob::move_between_queues() {
    Selection selection = options_.filter.selection();
    do {
        if (!options_.delay) {
            move_selected(selection);
            continue;
        }
        Pacer pacer{*options_.delay};
        Browser browser{*manager_, options_.input_queue, selection, Bodies::not_wanted};
        for (Chunk chunk = browser.next(); !chunk.empty(); chunk = browser.next())
            chunk.for_each([&](const Message& message) {
                pacer.wait_for(message.descriptor.put_time);
                move_selected({.ids = std::vector{message.id}, .limit = 1});
            });
    } while (more_arrives(selection));
}

void DumpJob::move_selected(Selection selection) {
    // Counting bytes reads every body, which a quiet move is spared. With a limit, more are tested than move.
    if (!options_.quiet || options_.summary)
        selection.message_test = [this, wanted = std::move(selection.message_test),
                                  left =
                                      selection.limit.value_or(UINT64_MAX)](const Message& message) mutable {
            if (left == 0 || (wanted && !wanted(message))) return false;
            --left;
            read_.add(ibm::data_size(message));
            pass_on(message, read_.messages);
            return true;
        };
    const MoveTally tally =
        move_messages(*manager_, {.queue = options_.input_queue,
                                  .selection = std::move(selection),
                                  .destination = parse_address(options_.output_queue),
                                  .rewrite = [this](Descriptor& descriptor) { options_.change(descriptor); },
                                  .copy = !options_.removes,
                                  .pace = {.cancelled = interrupted}});
    moved_ += tally.moved;
    if (!tally.refusals.empty()) throw Error{tally.refusals.front().error()};
    throw_if_interrupted();
}

bool DumpJob::more_arrives(const Selection& selection) {
    // A range names places in the queue as it was, so it is not applied a second time.
    if (options_.wait == Duration{0} || (selection.range && moved_ > 0)) return false;
    Getter watcher{*manager_,
                   options_.input_queue,
                   {.selection = selection,
                    .wait = options_.wait,
                    .at_once = 1,
                    .cancelled = interrupted,
                    .takes_delayed = true}};
    const bool arrived = !watcher.claim().empty();
    throw_if_interrupted();
    return arrived;
}

void DumpJob::offer(const Message& message, std::uint64_t bytes) {
    read_.add(bytes);
    const Selection::Range range = options_.filter.range();
    if (read_.messages >= range.first && read_.messages <= range.last && options_.filter.matches(message))
        pass_on(message, read_.messages);
}

void DumpJob::pass_on(const Message& original, std::uint64_t index) {
    const Message converted = conversion_ ? conversion_->transcoded(original) : original;
    std::optional<Descriptor> changed;
    if (options_.changes_descriptors()) options_.change(changed.emplace(converted.descriptor));
    const Message message{converted.id, changed ? *changed : converted.descriptor, converted.body};
    const std::uint64_t bytes = conversion_ || changed ? ibm::data_size(message) : read_.latest_bytes;

    if (options_.summary) summary_.add(message, bytes);
    if (file_output_) file_output_->add(message, index);
    if (queue_output_) queue_output_->add(message, index);
    if (options_.output_file || !options_.output_queue.empty()) written_.add(bytes);
}

void DumpJob::Totals::add(std::uint64_t message_bytes) {
    ++messages;
    bytes += latest_bytes = message_bytes;
}

void DumpJob::print_totals() const {
    for (const auto& [label, totals] : {std::pair{"Read   ", read_}, std::pair{"Written", written_}})
        say(fmt::format("{} - Files:{}  Messages:{}  Bytes:{}", label, totals.files, totals.messages,
                        totals.bytes));
}

void DumpJob::rescue(char** argv) {
    std::vector<std::string> arguments = arguments_of(argv);
    if (queue_output_ && queue_output_->stored() > 0) {
        const std::uint64_t last = options_.filter.range().last;
        arguments.insert(arguments.end(),
                         {"-r", fmt::format("{}..{}", queue_output_->first_unstored_index(),
                                            last == UINT64_MAX ? "" : std::to_string(last))});
    }
    piped_->rescue(*lines_, std::move(arguments));
}

void DumpJob::say_how_far() const {
    if (queue_output_ && queue_output_->stored() > 0) {
        note(fmt::format("loaded {}; the rest start at message {} of the input (-r)",
                         counted(queue_output_->stored(), "message"), queue_output_->first_unstored_index()));
    } else if (moved_ > 0) {
        note(fmt::format("{} {}; the rest are on {}", options_.removes ? "moved" : "copied",
                         counted(moved_, "message"), options_.input_queue));
    } else if (options_.removes) {
        if (removed_)
            note(fmt::format("removed {} from {}", counted(*removed_, "message"), options_.input_queue));
    } else if (!options_.output_queue.empty()) {
        note("nothing was loaded");
    }
}

}  // namespace qm::cli
