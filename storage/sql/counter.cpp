#include "storage/sql/counter.h"

namespace qm::storage {

std::int64_t Counter::reserve(std::int64_t count) {
    if (!next_) {
        Query query = database_.query("SELECT value FROM record WHERE kind='counter' AND name=''");
        next_ = query.step() ? query.integer(0) : 1;
    }
    return std::exchange(*next_, *next_ + count);
}

void Counter::flush() {
    if (next_) database_.run("REPLACE INTO record VALUES('counter','',?)", *next_);
}

}  // namespace qm::storage
