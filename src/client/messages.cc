#include "client/messages.h"

#include "proto/client.pb.h"

namespace kasatka::client {
namespace {

void EncodeTimeRange(const TimeRange& range, pb::TimeRange* out) {
  out->set_from(range.min);
  out->set_to(range.max);
}

void EncodeAttribute(const char* name, std::string value, pb::NameBytesPair* out) {
  out->set_name(name);
  out->set_value(std::move(value));
}

// What a get and a scan have in common.
template <typename Read>
void EncodeRead(const Query& query, Read* out) {
  for (const FamilyColumns& columns : query.columns) {
    pb::Column* column = out->add_column();
    column->set_family(columns.family);
    for (const std::string& qualifier : columns.qualifiers) column->add_qualifier(qualifier);
  }
  if (!query.time_range.IsAllTime()) EncodeTimeRange(query.time_range, out->mutable_time_range());
  for (const auto& [family, range] : query.family_time_ranges) {
    pb::ColumnFamilyTimeRange* family_range = out->add_cf_time_range();
    family_range->set_column_family(family);
    EncodeTimeRange(range, family_range->mutable_time_range());
  }
  if (query.filter) {
    out->mutable_filter()->set_name(query.filter->class_name);
    out->mutable_filter()->set_serialized_filter(query.filter->bytes);
  }
  if (query.raw) EncodeAttribute("_raw_", "\xFF", out->add_attribute());
  if (query.family_limit) out->set_store_limit(*query.family_limit);
  if (query.family_offset > 0) out->set_store_offset(query.family_offset);
  out->set_max_versions(query.max_versions);
  out->set_cache_blocks(query.cache_blocks);
}

}  // namespace

void EncodeGet(std::string_view row, const Query& query, pb::Get* out) {
  EncodeRead(query, out);
  out->set_row(std::string(row));
}

void EncodeScan(const Query& query, pb::Scan* out) {
  EncodeRead(query, out);
  out->set_start_row(query.start_row);
  out->set_stop_row(query.stop_row);
  out->set_include_start_row(query.include_start_row);
  out->set_include_stop_row(query.include_stop_row);
  out->set_reversed(query.reversed);
  if (query.batch > 0) out->set_batch_size(query.batch);
}

void EncodeMutation(const Mutation& mutation, pb::MutationProto* out) {
  int count = 0;
  for (auto cell = mutation.cells.begin(); cell != Cells::end(); ++cell) ++count;
  out->set_associated_cell_count(count);
  out->set_row(std::string(mutation.row));
  out->set_mutate_type(static_cast<pb::MutationProto::MutationType>(mutation.type));
  out->set_durability(static_cast<pb::MutationProto::Durability>(mutation.durability));
  out->set_timestamp(mutation.timestamp);
  if (mutation.ttl_millis) EncodeAttribute("_ttl", ToBigEndian(*mutation.ttl_millis), out->add_attribute());
}

}  // namespace kasatka::client
