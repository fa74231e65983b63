#pragma once

#include <string>

#include "kasatka/client_options.h"

namespace kasatka::compare {

// `name` is an XML file of settings, which stands alone; or a cluster key as HBase's add_peer takes it,
// HOST[,HOST...]:PORT[:/ZNODE], which shares all but the addresses of `own`.
StatusOr<client::ClientOptions> OptionsOfOtherCluster(const std::string& name, const Config& own);

}  // namespace kasatka::compare
