#include "coordination/znode_guard.h"

#include <array>

#include "base/bytes.h"
#include "base/logging.h"
#include "coordination/root_binding.h"
#include "security/cluster_secret.h"

namespace kasatka {
namespace {

using Access = ZooKeeper::Access;

Status LogIn(ZooKeeper& session, const std::string& secret) {
  return session.LogIn("kasatka:" + Hex(Hmac(secret, "zookeeper")));
}

// The world reads what it does in HBase, but for the list of tables. What is above the parent may hold other clusters
// too.
Access AccessOf(const Znodes& znodes, const std::string& path) {
  if (path.size() < znodes.parent.size()) return Access::kOpen;
  if (path.starts_with(znodes.Table(""))) return Access::kReadable;
  const std::array for_clients{znodes.parent, znodes.ClusterId(), znodes.Master(), znodes.MetaServer(),
                               znodes.RegionServers()};
  return std::ranges::count(for_clients, path) > 0 ? Access::kReadable : Access::kPrivate;
}

// Of those that outlast their servers.
Status SetLastingAccess(ZooKeeper& session, const Znodes& znodes, Guarding guarding) {
  const auto set = [&](const std::string& path) {
    return session.SetAccess(path, guarding == Guarding::kOn ? AccessOf(znodes, path) : Access::kOpen);
  };
  for (const std::string& path : {znodes.ClusterId(), znodes.MetaServer(), znodes.RegionServers(),
                                  znodes.BackupMasters(), znodes.Root(), znodes.Tables()}) {
    RETURN_IF_ERROR(set(path));
  }
  ASSIGN_OR_RETURN(const std::vector<std::string> tables, session.Children(znodes.Tables()));
  for (const std::string& name : tables) RETURN_IF_ERROR(set(znodes.Table(name)));
  return {};
}

// The parent says which state the cluster is in. It is the first to close and the last to open, so nobody can make a
// znode that would then be missed.
Status Close(ZooKeeper& session, const Znodes& znodes) {
  RETURN_IF_ERROR(session.SetAccess(znodes.parent, AccessOf(znodes, znodes.parent)));
  return SetLastingAccess(session, znodes, Guarding::kOn);
}

Status Open(ZooKeeper& session, const Znodes& znodes) {
  RETURN_IF_ERROR(SetLastingAccess(session, znodes, Guarding::kOff));
  RETURN_IF_ERROR(session.SetAccess(znodes.parent, Access::kOpen));
  LogWarning("authentication is off, so anyone may now change the znodes under {}", Printable(znodes.parent));
  return {};
}

// A session cannot forget a password, and an ACL names all that it has given. So another session lets in both secrets,
// and ours then shuts out the old.
Status ShareWithSuccessor(const std::string& old_secret, const std::string& secret, const ZooKeeper& ours,
                          const Znodes& znodes) {
  ASSIGN_OR_RETURN(const auto both, ZooKeeper::Connect(ours.servers(), ours.session_timeout(), [] {}, [](auto&) {}));
  RETURN_IF_ERROR(LogIn(*both, old_secret));
  RETURN_IF_ERROR(LogIn(*both, secret));
  return Close(*both, znodes);
}

// Whoever holds a znode keeps it through a change of its ACL.
Status CheckNoServers(ZooKeeper& session, const Znodes& znodes, bool was_open) {
  ASSIGN_OR_RETURN(const bool has_servers, HasServers(session, znodes));
  ASSIGN_OR_RETURN(const bool is_open, session.IsOpen(znodes.parent));
  if (!has_servers || is_open != was_open) return {};  // Another like this one has come first.
  return Error(Code::kUnavailable,
               "the servers at {}{} have authentication {}, and this one has it {}; to change that, stop them all",
               session.servers(), Printable(znodes.parent), is_open ? "off" : "on", is_open ? "on" : "off");
}

Status Guard(Guarding guarding, FileSystem& fs, ZooKeeper& session, const Znodes& znodes,
             const std::function<Status()>& bind) {
  ASSIGN_OR_RETURN(const bool is_open, session.IsOpen(znodes.parent));
  if (is_open && guarding != Guarding::kOn) return bind();
  ASSIGN_OR_RETURN(const std::optional<std::string> old_secret, ReadSecret(fs, kOldSecretFile));
  ASSIGN_OR_RETURN(const std::optional<std::string> secret, ReadSecret(fs, kSecretFile));
  if (!secret && guarding == Guarding::kOn) return Error(Code::kFileNotFound, "{} has gone", kSecretFile);
  if (!secret && !old_secret) return bind();  // The site may have an ACL of its own, such as by address.

  RETURN_IF_ERROR(LogIn(session, secret ? *secret : *old_secret));
  if (secret && old_secret && !is_open) RETURN_IF_ERROR(ShareWithSuccessor(*old_secret, *secret, session, znodes));
  if (is_open || guarding == Guarding::kOff) RETURN_IF_ERROR(CheckNoServers(session, znodes, is_open));
  if (guarding != Guarding::kOff) session.CreateWith(std::bind_front(AccessOf, znodes));
  RETURN_IF_ERROR(bind());
  RETURN_IF_ERROR((guarding == Guarding::kOff ? Open : Close)(session, znodes));
  return secret && old_secret ? fs.Remove(kOldSecretFile) : Status();
}

}  // namespace

Status GuardZnodes(Guarding guarding, FileSystem& fs, ZooKeeper& session, const Znodes& znodes,
                   const std::function<Status()>& bind) {
  Status status = Guard(guarding, fs, session, znodes, bind);
  if (status.code() != Code::kAccessDenied) return status;
  return Error(Code::kAccessDenied,
               "{}: it is another cluster's, or this one's {} has been lost. Check hbase.rootdir and "
               "zookeeper.znode.parent; or stop every server, and have ZooKeeper's superuser delete {}",
               status.message(), kSecretFile, Printable(znodes.parent));
}

}  // namespace kasatka
