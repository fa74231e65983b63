#include "http/gatekeeper.h"

#include <absl/strings/escaping.h>

#include <optional>

#include "base/text.h"
#include "http/url.h"
#include "security/authenticator.h"
#include "security/secrets.h"

namespace kasatka::http {
namespace {

constexpr Milliseconds kCookieLifetime = std::chrono::hours(1);

// REST's clients give it as a parameter, and Thrift's as a header. Neither is ignored anywhere, since the request would
// then have the proxy's own rights.
StatusOr<std::optional<std::string>> UserAskedFor(const Request& request) {
  std::optional<std::string> user;
  for (const auto& [name, value] : request.headers) {
    if (name == "doas") user = value;
  }
  bool is_repeated = user && user->contains(',');
  std::string_view query = request.target;
  for (TakeUntil('?', query); !query.empty();) {
    std::string_view parameter = TakeUntil('&', query);
    if (!SameIgnoringCase(TakeUntil('=', parameter), "doas")) continue;
    is_repeated |= user.has_value();
    user = Unescape(parameter, Plus::kSpace);
  }
  // One of them may be from the proxy's user.
  if (is_repeated) return Error(Code::kAccessDenied, "doAs is given more than once");
  return user;
}

}  // namespace

StatusOr<const Caller*> CallerOf(const Connection& connection, const Authenticator& authenticator) {
  static const Caller anonymous{.name = "anonymous"};
  if (connection.caller.proof != Proof::kNone) return &connection.caller;
  if (authenticator.needed() == Proof::kNone) return &anonymous;
  return Error(Code::kUnauthenticated, "this server needs a client's certificate");
}

Status Gatekeeper::Admit(const Request& request, Connection& connection, Session& session) const {
  Status proof = Authenticate(request, connection, session);
  session.is_stranger = !proof.ok();
  if (proof.ok()) {
    connection.EndProbation();
    return ActAsAsked(request, connection.host(), session.caller, Blocking::kForbidden);
  }
  session.caller = {};
  if (is_open_ != nullptr && is_open_(request)) return {};
  if (authenticator_->needed() == Proof::kKerberos) session.more_headers = "WWW-Authenticate: Negotiate\r\n";
  authenticator_->audit().NoteRefusal(connection.host(), port_name_, proof);
  return proof;
}

void Gatekeeper::AdmitLater(const Request& request, const Connection& connection, Session& session,
                            Callback done) const {
  workers_->Post([this, &request, &connection, &session, done = std::move(done)]() mutable {
    done(ActAsAsked(request, connection.host(), session.caller, Blocking::kAllowed));
  });
}

Status Gatekeeper::Authenticate(const Request& request, const Connection& connection, Session& session) const {
  if (authenticator_->needed() != Proof::kKerberos) {
    ASSIGN_OR_RETURN(const Caller* caller, CallerOf(connection, *authenticator_));
    session.caller = *caller;
    return {};
  }
  // A ticket goes before a cookie, which may be left from another user.
  std::string_view authorization = request.Header("authorization");
  if (SameIgnoringCase(TakeUntil(' ', authorization), "negotiate"))
    return Negotiate(authorization, connection, session);
  const std::string_view cookie = AuthCookies::FindIn(request.Header("cookie"));
  if (TakeCookie(cookie, session)) return {};
  return Error(Code::kUnauthenticated, "{}this server needs a Kerberos ticket by SPNEGO, as from curl --negotiate -u :",
               cookie.empty() ? "" : "the cookie hadoop.auth has expired or is not from here; ");
}

Status Gatekeeper::Negotiate(std::string_view encoded_token, const Connection& connection, Session& session) const {
  std::string token;
  if (!absl::Base64Unescape({encoded_token.data(), encoded_token.size()}, &token)) {
    return Error(Code::kUnauthenticated, "the token in the Authorization header is not base64");
  }
  ASSIGN_OR_RETURN(Authenticator::Negotiated negotiated, authenticator_->Negotiate(token));
  session.caller = std::move(negotiated.caller);
  session.more_headers = fmt::format("Set-Cookie: {}=\"{}\"; Path=/; SameSite=Lax; HttpOnly{}\r\n", AuthCookies::kName,
                                     cookies_.Sign({session.caller, clock_->WallMillis() + kCookieLifetime.count()}),
                                     connection.is_tls ? "; Secure" : "");
  if (!negotiated.answer.empty()) {
    session.more_headers += fmt::format("WWW-Authenticate: Negotiate {}\r\n", absl::Base64Escape(negotiated.answer));
  }
  return {};
}

bool Gatekeeper::TakeCookie(std::string_view cookie, Session& session) const {
  if (cookie.empty()) return false;
  if (!SameSecret(cookie, session.cookie)) {
    std::optional<AuthCookies::Contents> contents = cookies_.Open(cookie);
    if (!contents) return false;
    session.cookie = cookie;
    session.vouched = *std::move(contents);
  }
  session.caller = session.vouched.caller;
  return clock_->WallMillis() < session.vouched.expiry_millis;
}

Status Gatekeeper::ActAsAsked(const Request& request, std::string_view host, Caller& caller, Blocking blocking) const {
  const StatusOr<std::optional<std::string>> name = UserAskedFor(request);
  if (name.ok() && !*name) return {};
  StatusOr<Caller> user = name.ok() ? authenticator_->ActFor(caller, **name, host, blocking) : name.status();
  if (user.status().code() == Code::kWouldBlock) return user.status();
  if (!user.ok()) {
    authenticator_->audit().NoteDenial(caller, host, "doAs", name.ok() ? **name : "several users");
    return user.status();
  }
  caller = *std::move(user);
  return {};
}

}  // namespace kasatka::http
