#include "storage/model/batch.h"

namespace qm::storage {

Batch Batch::only(const Bitmap& wanted) const {
    Batch part = *this;
    part.keep(wanted);
    return part;
}

}  // namespace qm::storage
