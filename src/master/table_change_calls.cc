#include "base/text.h"
#include "master/calls.h"

namespace kasatka {
namespace {

Status AddFamily(TableSchema& schema, const FamilySchema& family) {
  if (schema.FindFamily(family.name) != nullptr) {
    return Error(Code::kInvalidFamilyChange, "{} already has the family '{}'", schema.name.name(),
                 Printable(family.name));
  }
  schema.families.push_back(family);
  return {};
}

Status RemoveFamily(TableSchema& schema, std::string_view name) {
  if (std::erase_if(schema.families, [&](const FamilySchema& family) { return family.name == name; }) > 0) return {};
  return Error(Code::kInvalidFamilyChange, "{} has no family '{}'", schema.name.name(), Printable(name));
}

// `change` is called as Status(const Request&, TableSchema&).
template <typename Request, typename Change>
void AddAlteration(Master& master, Service& service, const std::string& name, Change change) {
  AddProcedure<Request>(master, service, name, [&master, change](const Request& request) -> Status {
    ASSIGN_OR_RETURN(const TableName table, FromProto(request.table_name()));
    return master.tables().Alter(table, [&](TableSchema& schema) { return change(request, schema); });
  });
}

void AddAlterations(Master& master, Service& service) {
  AddAlteration<pb::ModifyTableRequest>(master, service, "ModifyTable",
                                        [](const auto& request, auto& schema) -> Status {
                                          ASSIGN_OR_RETURN(schema, FromProto(request.table_schema()));
                                          return {};
                                        });
  AddAlteration<pb::AddColumnRequest>(master, service, "AddColumn", [](const auto& request, auto& schema) {
    return AddFamily(schema, FromProto(request.column_families()));
  });
  AddAlteration<pb::AddColumnRequest>(master, service, "ModifyColumn", [](const auto& request, auto& schema) -> Status {
    RETURN_IF_ERROR(RemoveFamily(schema, request.column_families().name()));
    return AddFamily(schema, FromProto(request.column_families()));
  });
  AddAlteration<pb::DeleteColumnRequest>(
      master, service, "DeleteColumn", [](const auto& request, auto& schema) -> Status {
        RETURN_IF_ERROR(RemoveFamily(schema, request.column_name()));
        if (!schema.families.empty()) return {};
        return Error(Code::kInvalidFamilyChange, "'{}' is the only family of {}, so it cannot be deleted",
                     Printable(request.column_name()), schema.name.name());
      });
}

void AddFlushes(Master& master, Service& service) {
  AddProcedure<pb::FlushTableRequest>(master, service, "FlushTable", [&](const auto& request) -> Status {
    ASSIGN_OR_RETURN(const TableName table, FromProto(request.table_name()));
    return master.tables().Flush(table, {request.column_family().begin(), request.column_family().end()});
  });
  service.Add<pb::ExecProcedureRequest, pb::ExecProcedureResponse>(
      "ExecProcedure", [&](const auto& request, auto& response) -> Status {
        const pb::ProcedureDescription& procedure = request.procedure();
        if (procedure.signature() != "flush-table-proc") {
          return Error(Code::kUnsupported, "Kasatka does not support the procedure {}",
                       Printable(procedure.signature()));
        }
        std::vector<std::string> families;
        for (const pb::NameStringPair& pair : procedure.configuration()) {
          if (pair.name() != "family") continue;
          for (const std::string_view family : SplitAndTrim(pair.value(), ',')) families.emplace_back(family);
        }
        ASSIGN_OR_RETURN(const TableName table, TableName::Parse(procedure.instance()));
        response.set_expected_timeout(kPollTimeoutMillis);
        return master.tables().Flush(table, families);
      });
  AddYesOrNo(service, "IsProcedureDone", [](const auto&) { return true; });
}

}  // namespace

void AddTableChangeCalls(Master& master, Service& service) {
  AddProcedure<pb::CreateTableRequest>(master, service, "CreateTable", [&](const auto& request) -> Status {
    ASSIGN_OR_RETURN(const TableSchema schema, FromProto(request.table_schema()));
    return master.tables().Create(schema, {request.split_keys().begin(), request.split_keys().end()});
  });
  for (const auto& [name, change] : {std::pair("EnableTable", &Tables::Enable),
                                     {"DisableTable", &Tables::Disable},
                                     {"DeleteTable", &Tables::Delete}}) {
    AddProcedure<pb::DeleteTableRequest>(master, service, name, [&master, change](const auto& request) -> Status {
      ASSIGN_OR_RETURN(const TableName table, FromProto(request.table_name()));
      return (master.tables().*change)(table);
    });
  }
  AddProcedure<pb::TruncateTableRequest>(master, service, "truncateTable", [&](const auto& request) -> Status {
    ASSIGN_OR_RETURN(const TableName table, FromProto(request.tablename()));
    return master.tables().Truncate(table, request.preservesplits());
  });
  AddAlterations(master, service);
  AddFlushes(master, service);
}

}  // namespace kasatka
