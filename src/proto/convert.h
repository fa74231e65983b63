#pragma once

#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/status.h"
#include "model/region_control.h"
#include "model/region_info.h"
#include "model/schema.h"
#include "model/server_name.h"

namespace google::protobuf {
class MessageLite;
}

namespace kasatka {

namespace pb {
class ColumnFamilySchema;
class NamespaceDescriptor;
class RegionInfo;
class RegionLoad;
class RegionSpecifier;
class ServerName;
class TableName;
class TableSchema;
}  // namespace pb

using Message = google::protobuf::MessageLite;

void ToProto(const TableName& name, pb::TableName* out);
void ToProto(const FamilySchema& family, pb::ColumnFamilySchema* out);
void ToProto(const TableSchema& schema, pb::TableSchema* out);
void ToProto(const NamespaceSchema& name_space, pb::NamespaceDescriptor* out);
void ToProto(const RegionInfo& region, pb::RegionInfo* out);
void ToProto(const RegionInfo& region, pb::RegionSpecifier* out);
void ToProto(const RegionLoad& load, pb::RegionLoad* out);
void ToProto(const ServerName& server, pb::ServerName* out);

StatusOr<TableName> FromProto(const pb::TableName& name);
FamilySchema FromProto(const pb::ColumnFamilySchema& family);
StatusOr<TableSchema> FromProto(const pb::TableSchema& schema);
NamespaceSchema FromProto(const pb::NamespaceDescriptor& name_space);
StatusOr<RegionInfo> FromProto(const pb::RegionInfo& region);
ServerName FromProto(const pb::ServerName& server);

bool Parse(std::string_view bytes, Message& message);

// Whether parsing would take no more than this beyond the bytes' own size. Two bytes can stand for a large object.
bool UnfoldsWithin(std::string_view bytes, const Message& kind, size_t max_bytes);

// The message after its length as a varint. ByteReader::Delimited reads it back.
void AppendDelimited(const Message& message, Buffer& out);

// In files, znodes and hbase:meta, HBase marks a message with this prefix.
inline constexpr std::string_view kProtobufMagic = "PBUF";
std::string WithMagic(const Message& message);
std::string DelimitedWithMagic(const Message& message);
bool ParseWithMagic(std::string_view bytes, Message& message);

}  // namespace kasatka
