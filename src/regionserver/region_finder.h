#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "regionserver/region_server.h"

namespace kasatka {

using MetaSource = std::function<StatusOr<std::shared_ptr<RegionContents>>(Blocking)>;

// The regions that clients can name here: the server's, and hbase:meta, which can only be read.
struct RegionFinder {
  static bool IsMeta(std::string_view name) { return EncodedNameOf(name) == RegionInfo::Meta().encoded_name(); }

  StatusOr<std::shared_ptr<RegionContents>> ForReading(std::string_view name, Blocking blocking) const {
    if (IsMeta(name)) return meta(blocking);
    ASSIGN_OR_RETURN(std::shared_ptr<HostedRegion> hosted, server.Find(name));
    RegionContents* contents = &hosted->region->contents();
    return std::shared_ptr<RegionContents>(std::move(hosted), contents);
  }

  StatusOr<std::shared_ptr<HostedRegion>> ForWriting(std::string_view name) const {
    if (IsMeta(name)) return Error(Code::kUnsupported, "hbase:meta is a read-only view of Kasatka's catalog");
    return server.Find(name);
  }

  RegionServer& server;
  MetaSource meta;
};

}  // namespace kasatka
