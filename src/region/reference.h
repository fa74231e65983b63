#pragma once

#include "model/cell.h"
#include "proto/snapshot.pb.h"
#include "region/manifest.h"

namespace kasatka {

// A half of a file as HBase writes it, in a reference file or a snapshot.

inline pb::Reference ToReference(const Manifest::Half& half) {
  pb::Reference reference;
  reference.set_splitkey(EncodeKey(CellKey::FirstOnRow(half.row)));
  reference.set_range(half.top ? pb::Reference::TOP : pb::Reference::BOTTOM);
  return reference;
}

inline StatusOr<Manifest::Half> FromReference(const pb::Reference& reference) {
  if (!IsWellFormedKey(reference.splitkey()) || !reference.has_range()) {
    return Error(Code::kCorruption, "a reference is malformed");
  }
  return Manifest::Half{.row = std::string(RowOfKey(reference.splitkey().data())),
                        .top = reference.range() == pb::Reference::TOP};
}

}  // namespace kasatka
