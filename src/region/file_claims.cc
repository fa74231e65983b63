#include "region/file_claims.h"

namespace kasatka {

FileClaims::Claim::~Claim() {
  const MutexLock lock(owner.mu_);
  for (const auto& file : input.files) owner.claimed_.erase(file.get());
  owner.released_.NotifyAll();
}

StatusOr<std::unique_ptr<FileClaims::Claim>> FileClaims::Take(size_t family, const Choice& choose, Blocking blocking) {
  auto claim = std::make_unique<Claim>(*this);
  const MutexLock lock(mu_);
  for (; !closed_; released_.Wait(mu_)) {
    // A claim outlasts the change to the view, so a file here that is not claimed is not about to go.
    const StoreFiles files = contents_.View()->stores[family].files;
    size_t first_free = files.size();
    while (first_free > 0 && !claimed_.contains(files[first_free - 1].get())) --first_free;
    const FileRun run = choose(files, first_free);
    if (run.count == 0) return nullptr;

    const auto chosen = std::span(files).subspan(run.first, run.count);
    bool free = true;
    for (const auto& file : chosen) free &= !claimed_.contains(file.get());
    if (!free && blocking == Blocking::kForbidden) return WouldBlock();
    if (!free) continue;
    for (const auto& file : chosen) claimed_.insert(file.get());
    claim->family = family;
    claim->input.files.assign(chosen.begin(), chosen.end());
    claim->has_all_files = run.count == files.size();
    return claim;
  }
  return contents_.NotServing();
}

void FileClaims::Close() {
  const MutexLock lock(mu_);
  closed_ = true;
  while (!claimed_.empty()) released_.Wait(mu_);
}

void FileClaims::Reopen() {
  const MutexLock lock(mu_);
  closed_ = false;
}

}  // namespace kasatka
