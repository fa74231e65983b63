#include "filter/filter.h"

namespace kasatka {

StatusOr<std::unique_ptr<Filter>> MakeFilter(const SerializedObject& serialized, bool /*reversed*/,
                                             Status& /*failure*/) {
  return Error(Code::kUnsupported, "Kasatka does not support the filter {}", Printable(serialized.class_name));
}

}  // namespace kasatka
