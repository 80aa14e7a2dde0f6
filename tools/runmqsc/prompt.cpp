#include "tools/runmqsc/prompt.h"

#include <algorithm>
#include <clocale>
#include <cstdio>

#include "libqm/admin/listing.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/mqsc/parser.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

constexpr int history_length = 1000;

/// IBM's runmqsc shows no prompt, and scripts that drive it through a terminal expect none.
const char* no_prompt(EditLine* /*editor*/) {
    return "";
}

}  // namespace

Prompt::Prompt(mqsc::ScriptReader& script, Manager* manager)
    : script_(script), manager_(manager), history_(history_init(), history_end), editor_(nullptr, el_end) {
    std::setlocale(LC_CTYPE, "");
    editor_.reset(el_init("runmqsc", stdin, stdout, stderr));
    if (!history_ || !editor_) throw std::bad_alloc();
    HistEvent event;
    history(history_.get(), &event, H_SETSIZE, history_length);
    EditLine* editor = editor_.get();
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_PROMPT, no_prompt);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, history_.get());
    el_set(editor, EL_ADDFN, "mqsc-complete", "Complete an MQSC keyword or a name", complete);
    el_set(editor, EL_BIND, "^I", "mqsc-complete", nullptr);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_source(editor, nullptr);
}

bool Prompt::read_line() {
    int length = 0;
    const char* typed = el_gets(editor_.get(), &length);
    if (typed == nullptr) return false;
    std::string_view line = typed;
    if (line.ends_with('\n')) line.remove_suffix(1);
    const std::size_t before = script_.ready().size();
    script_.feed(line);
    // The statement's text is the whole command on one line, with any password hidden.
    if (script_.ready().size() > before && !script_.ready().back().text.empty()) {
        HistEvent event;
        history(history_.get(), &event, H_ENTER, script_.ready().back().text.c_str());
    }
    return true;
}

std::vector<std::string> Prompt::offers(std::string_view before, bool quoted) const {
    std::vector<std::string> words = mqsc::next_words(before);
    try {
        for (const ObjectType type : mqsc::next_object_types(before))
            for (const std::string& name :
                 manager_ != nullptr ? object_names(*manager_, type) : std::vector<std::string>{})
                words.push_back(printable(quoted ? mqsc::in_quotes(name) : mqsc_quoted(name)) + ")");
    } catch (const std::exception&) {
        // The command itself will say what is wrong with the manager.
    }
    std::ranges::sort(words);
    return words;
}

unsigned char Prompt::complete(EditLine* editor, int /*key*/) {
    Prompt* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    const LineInfo* line = el_line(editor);
    const std::string text = std::string{self->script_.unfinished()}.append(line->buffer, line->cursor);
    const std::size_t start = text.find_last_of(" \t,()") + 1;
    const bool quoted = text.substr(start).starts_with('\'');
    const std::string typed = quoted ? text.substr(start) : to_upper(text.substr(start));

    auto words = self->offers(text.substr(0, start), quoted);
    // The SYSTEM objects would bury the user's own, so they wait for a first letter.
    std::erase_if(words, [&](const std::string& word) {
        return !word.starts_with(typed) || (typed.size() == (quoted ? 1U : 0U) && word.find("SYSTEM.") <= 1);
    });
    if (words.empty()) return CC_ERROR;
    // They are sorted, so the first and the last differ soonest.
    std::string shared{words.front().begin(), std::ranges::mismatch(words.front(), words.back()).in1};
    if (words.size() == 1 && !shared.ends_with('(')) shared += ' ';
    if (shared.size() > typed.size()) {
        el_insertstr(editor, shared.substr(typed.size()).c_str());
        return CC_REFRESH;
    }
    std::fputs(fmt::format("\n{}\n", fmt::join(words, "  ")).c_str(), stdout);
    return CC_REDISPLAY;
}

}  // namespace qm::cli
