#pragma once

#include <set>
#include <string>

#include "libqm/formats/converter.h"

namespace qm::cli {

/// A `Converter` for output. A message that cannot be converted is given as it is, with a warning for each
/// new cause. Each result is valid until the next call, and while its original is.
class Conversion {
public:
    explicit Conversion(Charset target = {}) : converter_(target) {}

    Message readable(const Message& message);
    Message transcoded(const Message& message);

private:
    Message attempt(Message (Converter::*convert)(const Message&), const Message& message);

    Converter converter_;
    std::set<std::string> causes_;
};

/// Whether this program can use a `Conversion`. A statically linked one cannot: iconv's modules must match
/// the C library that it was built with.
bool can_convert();
/// Replaces a statically linked program with its dynamically linked twin, from libexec/qmkit beside its
/// folder. Claims are released, and buffered output is dropped.
[[noreturn]] void become_dynamic_twin(char** argv);

}  // namespace qm::cli
