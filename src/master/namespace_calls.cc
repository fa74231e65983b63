#include "master/calls.h"
#include "master/namespaces.h"

namespace kasatka {

void AddNamespaceCalls(Master& master, Service& service) {
  Catalog& catalog = master.catalog();
  for (const auto& [name, change] :
       {std::pair("CreateNamespace", &CreateNamespace), {"ModifyNamespace", &ModifyNamespace}}) {
    AddProcedure<pb::CreateNamespaceRequest>(master, service, name, [&catalog, change](const auto& request) {
      return change(catalog, FromProto(request.namespacedescriptor()));
    });
  }
  AddProcedure<pb::DeleteNamespaceRequest>(master, service, "DeleteNamespace", [&](const auto& request) {
    return DeleteNamespace(catalog, request.namespacename());
  });

  service.Add<pb::DeleteNamespaceRequest, pb::GetNamespaceDescriptorResponse>(
      "GetNamespaceDescriptor", [&](const auto& request, auto& response) -> Status {
        const std::string& name = request.namespacename();
        const std::shared_ptr<const CatalogState> state = catalog.State();
        RETURN_IF_ERROR(state->RequireNamespace(name));
        ToProto(NamespaceSchema{name, state->namespaces.at(name)}, response.mutable_namespacedescriptor());
        return {};
      });
  service.Add<pb::EmptyMsg, pb::ListNamespaceDescriptorsResponse>(
      "ListNamespaceDescriptors", [&](const auto&, auto& response) {
        for (const auto state = catalog.State(); const auto& [name, configuration] : state->namespaces) {
          ToProto(NamespaceSchema{name, configuration}, response.add_namespacedescriptor());
        }
        return Status();
      });
  service.Add<pb::EmptyMsg, pb::ListNamespacesResponse>("ListNamespaces", [&](const auto&, auto& response) {
    for (const auto state = catalog.State(); const auto& entry : state->namespaces)
      response.add_namespacename(entry.first);
    return Status();
  });
}

}  // namespace kasatka
