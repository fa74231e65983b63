#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "coordination/coordination.h"
#include "model/schema.h"
#include "model/server_name.h"

namespace kasatka {

// HBase's znodes, and what they hold.
struct Znodes {
  std::string ClusterId() const { return parent + "/hbaseid"; }
  std::string Master() const { return parent + "/master"; }
  std::string MetaServer() const { return parent + "/meta-region-server"; }
  std::string BackupMasters() const { return parent + "/backup-masters"; }
  std::string RegionServers() const { return parent + "/rs"; }
  std::string Tables() const { return parent + "/table"; }
  std::string Root() const { return parent + "/kasatka-root"; }  // Our own.
  std::string BackupMaster(const ServerName& name) const { return BackupMasters() + "/" + name.ToString(); }
  std::string RegionServer(const ServerName& name) const { return RegionServers() + "/" + name.ToString(); }
  std::string Table(const std::string& name) const { return Tables() + "/" + name; }

  // The port is zero if there is none.
  static std::string MasterData(const ServerName& master, uint16_t web_port);
  static std::string RegionServerData(const ServerName& server, uint16_t web_port);
  static std::string TableData(TableState state);
  // Reads MetaServer too.
  static std::optional<ServerName> ParseMaster(std::string_view data);
  static std::string ParseClusterId(std::string_view data);

  // Tells clients the cluster's id, and that this master serves hbase:meta.
  Status PublishCatalog(Coordination& coordination, const ServerName& master, const std::string& cluster_id) const;

  std::string parent;
};

}  // namespace kasatka
