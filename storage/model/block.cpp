#include "storage/model/block.h"

#include <algorithm>

namespace qm::storage {

bool Block::well_formed() const {
    return !ends.empty() && ends.size() <= most_messages && std::is_sorted(ends.begin(), ends.end()) &&
           ends.back() == data.size();
}

}  // namespace qm::storage
