#pragma once

#include "storage/store.h"

namespace qm {

/// A manager's store, under a name that the public API can declare without showing the storage layer.
class ManagerStore : public storage::Store {
public:
    using Store::Store;
};

}  // namespace qm
