#include "libqm/queues/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>

#include <array>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm {
namespace {

std::string pcre_message(int code) {
    std::array<PCRE2_UCHAR, 256> text{};
    pcre2_get_error_message(code, text.data(), text.size());
    return reinterpret_cast<const char*>(text.data());
}

PCRE2_SPTR pcre_bytes(std::string_view bytes) {
    return reinterpret_cast<PCRE2_SPTR>(bytes.empty() ? "" : bytes.data());
}

}  // namespace

struct Pattern::Compiled {
    template <class T>
    using Owned = std::unique_ptr<T, void (*)(T*)>;

    std::string expression;
    Owned<pcre2_code> code{nullptr, pcre2_code_free};
    Owned<pcre2_match_data> match{pcre2_match_data_create(1, nullptr), pcre2_match_data_free};
    Owned<pcre2_match_context> context{pcre2_match_context_create(nullptr), pcre2_match_context_free};
    // The default of 32 KiB is too little for a repeated group over a long body.
    Owned<pcre2_jit_stack> stack{pcre2_jit_stack_create(32 << 10, 32 << 20, nullptr), pcre2_jit_stack_free};
};

Pattern::Pattern(std::string_view expression) : compiled_(std::make_shared<Compiled>()) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    compiled_->expression = printable(expression);
    compiled_->code.reset(pcre2_compile(pcre_bytes(expression), expression.size(),
                                        PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &offset, nullptr));
    if (!compiled_->code)
        throw Error{Exit::usage,
                    fmt::format("bad regular expression '{}' at character {}: {}", compiled_->expression,
                                offset, pcre_message(error)),
                    "Correct it, or search for plain text with --contains."};
    pcre2_jit_compile(compiled_->code.get(), PCRE2_JIT_COMPLETE);
    pcre2_jit_stack_assign(compiled_->context.get(), nullptr, compiled_->stack.get());
}

bool Pattern::found_in(std::string_view bytes) const {
    const int result = pcre2_match(compiled_->code.get(), pcre_bytes(bytes), bytes.size(), 0, 0,
                                   compiled_->match.get(), compiled_->context.get());
    if (result >= PCRE2_ERROR_NOMATCH) return result >= 0;
    throw Error{Exit::refused,
                fmt::format("the regular expression '{}' gave up on a message: {}", compiled_->expression,
                            pcre_message(result)),
                "Simplify it: nested repeats such as (a+)+ take too long."};
}

}  // namespace qm
