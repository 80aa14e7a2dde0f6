#include "libqm/mqsc/dry_run.h"

#include <fmt/format.h>

namespace qm::mqsc {
namespace {

std::size_t bytes_in(const std::vector<std::string>& texts) {
    std::size_t bytes = texts.capacity() * sizeof(std::string);
    for (const std::string& text : texts) bytes += text.size();
    return bytes;
}

std::size_t bytes_in(const Reply& reply) {
    std::size_t bytes = sizeof reply + reply.text.size() + reply.row.fields.capacity() * sizeof(Field);
    for (const Field& field : reply.row.fields) bytes += field.value.size();
    return bytes;
}

}  // namespace

void DryRunScale::add(const Statement& statement) {
    // Each will become a Result, even a blank line.
    add(sizeof(Result) + bytes_in(statement.lines) + statement.text.size() +
            statement.pieces.capacity() * sizeof(Statement::Piece),
        "its script");
}

void DryRunScale::add(const Result& result) {
    std::size_t bytes = bytes_in(result.notes) + result.changes.capacity() * sizeof(Change);
    for (const Reply& reply : result.replies) bytes += bytes_in(reply);
    for (const Change& change : result.changes)
        bytes += change.before.value.size() + change.after.value.size();
    if (result.cause) bytes += result.cause->summary().size() + result.cause->cure().size();
    if (result.syntax) bytes += result.syntax->segment.size() + bytes_in(result.syntax->help);
    add(bytes, "its answers");
}

void DryRunScale::add(std::size_t bytes, std::string_view what) {
    bytes_ += bytes;
    if (bytes_ <= max_bytes) return;
    throw Error{
        Exit::refused, fmt::format("a dry run may take {} MiB of memory for {}", max_bytes >> 20, what),
        "Divide the script, or run it on a restored backup. runmqsc -v checks the syntax of any script."};
}

}  // namespace qm::mqsc
