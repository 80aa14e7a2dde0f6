#pragma once

#include <histedit.h>

#include <memory>

#include "libqm/manager/manager.h"
#include "libqm/mqsc/script.h"

namespace qm::cli {

/// Reads a script from the terminal, with line editing, completion and a history that is kept in memory only.
class Prompt {
public:
    /// `manager`, unless it is null, gives the names to complete.
    Prompt(mqsc::ScriptReader& script, Manager* manager);
    Prompt(const Prompt&) = delete;
    Prompt& operator=(const Prompt&) = delete;

    /// Feeds one line to the script. Returns false at the end of the input.
    bool read_line();

private:
    static unsigned char complete(EditLine* editor, int key);

    /// What may follow `before`, in order. A name comes with the quotes that it needs, and its closing
    /// parenthesis.
    [[nodiscard]] std::vector<std::string> offers(std::string_view before, bool quoted) const;

    mqsc::ScriptReader& script_;
    Manager* manager_;
    std::unique_ptr<History, decltype(&history_end)> history_;
    std::unique_ptr<EditLine, decltype(&el_end)> editor_;
};

}  // namespace qm::cli
