#include "base/config.h"

#include <pugixml.hpp>

#include "base/bytes.h"

namespace kasatka {

Status ReadConfigFile(const std::string& path, Config& config) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed = document.load_file(path.c_str(), pugi::parse_default | pugi::parse_trim_pcdata);
  if (parsed.status == pugi::status_file_not_found || parsed.status == pugi::status_io_error) {
    return Error(Code::kInvalidArgument, "cannot read {}: {}", path, parsed.description());
  }
  if (!parsed) {
    return Error(Code::kInvalidArgument, "{} is not well-formed XML at byte {}: {}", path, parsed.offset,
                 parsed.description());
  }
  const pugi::xml_node root = document.child("configuration");
  if (root.empty()) return Error(Code::kInvalidArgument, "{} has no <configuration> element", path);

  for (const pugi::xml_node property : root.children()) {
    if (property.type() != pugi::node_element) continue;
    if (std::string_view(property.name()) != "property") {
      return Error(Code::kInvalidArgument, "{}: <{}> is not supported; only <property> is", path, property.name());
    }
    // Hadoop takes both <name>key</name> and name="key".
    const auto field = [&](const char* name) { return property.attribute(name).as_string(property.child_value(name)); };
    const std::string name = field("name");
    if (name.empty()) {
      return Error(Code::kInvalidArgument, "{}: the <property> at byte {} has no <name>", path,
                   property.offset_debug());
    }
    config[name] = field("value");
  }
  return {};
}

Status AddConfigAssignment(std::string_view assignment, Config& config) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos || equals == 0) {
    return Error(Code::kInvalidArgument, "-D needs key=value, not '{}'", Printable(assignment));
  }
  config[std::string(assignment.substr(0, equals))] = assignment.substr(equals + 1);
  return {};
}

}  // namespace kasatka
