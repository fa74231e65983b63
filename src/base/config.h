#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/status.h"

namespace kasatka {

// Settings as the user wrote them, by HBase's keys. Settings::Parse gives them types.
using Config = std::map<std::string, std::string, std::less<>>;

// Adds the properties of a file in Hadoop's format, such as hbase-site.xml.
Status ReadConfigFile(const std::string& path, Config& config);

// Adds "key=value".
Status AddConfigAssignment(std::string_view assignment, Config& config);

}  // namespace kasatka
