#include "master/master_service.h"

#include "master/calls.h"

namespace kasatka {

Service MakeMasterService(Master& master) {
  Service service;
  AddTableChangeCalls(master, service);
  AddTableQueryCalls(master, service);
  AddNamespaceCalls(master, service);
  AddRegionCalls(master, service);
  AddSnapshotCalls(master, service);
  AddSwitchCalls(master, service);
  AddClusterCalls(master, service);
  return service;
}

}  // namespace kasatka
