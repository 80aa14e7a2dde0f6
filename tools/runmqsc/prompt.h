#pragma once

#include <histedit.h>

#include <memory>

#include "libqm/mqsc/script.h"

namespace qm::cli {

/// Reads a script from the terminal, with line editing, completion and a history that is kept in memory only.
class Prompt {
public:
    explicit Prompt(mqsc::ScriptReader& script);
    Prompt(const Prompt&) = delete;
    Prompt& operator=(const Prompt&) = delete;

    /// Feeds one line to the script. Returns false at the end of the input.
    bool read_line();

private:
    static unsigned char complete(EditLine* editor, int key);

    mqsc::ScriptReader& script_;
    std::unique_ptr<History, decltype(&history_end)> history_;
    std::unique_ptr<EditLine, decltype(&el_end)> editor_;
};

}  // namespace qm::cli
