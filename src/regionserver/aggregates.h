#pragma once

#include <string_view>

#include "base/clock.h"
#include "model/query.h"
#include "proto/endpoint.pb.h"
#include "region/contents.h"

namespace kasatka {

struct AggregateInput {
  RegionContents& contents;
  const Clock& clock;
  Query query;
  Instant deadline;
};

// One region's part of an answer to HBase's AggregationClient. `interpreter` is the Java class that says what kind of
// number the cells hold.
StatusOr<pb::AggregateResponse> Aggregate(std::string_view method, std::string_view interpreter, AggregateInput input);

}  // namespace kasatka
