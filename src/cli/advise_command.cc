#include <cstdio>

#include "advisor/advisor.h"
#include "cli/command.h"
#include "kasatka/client.h"

namespace kasatka {
namespace {

StatusOr<int> Advise(const CommonOptions& common, const AdviseOptions& options) {
  std::optional<TableName> table;
  if (options.table) {
    ASSIGN_OR_RETURN(table, TableName::Parse(*options.table));
  }
  client::ClientOptions client_options{.max_retries = kRetriesOfCommands};
  RETURN_IF_ERROR(client_options.Apply(common.config, common.settings));
  ASSIGN_OR_RETURN(const client::Client client, client::Client::Connect(std::move(client_options)));
  ASSIGN_OR_RETURN(const advisor::Report report, advisor::Advise(client, common.settings, table, options.flags));
  const std::string text = options.json ? advisor::ToJson(report) : advisor::ToText(report);
  if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    return Error(Code::kIoError, "cannot write its output");
  }
  return report.findings.empty() ? 0 : kFoundProblems;
}

}  // namespace

int RunAdvise(const CommonOptions& common, const AdviseOptions& options) {
  return ExitStatusOfCheck(Advise(common, options));
}

}  // namespace kasatka
