#include "filter/big_decimal.h"

#include <openssl/bn.h>

#include <memory>

#include "base/bytes.h"

namespace kasatka {
namespace {

constexpr size_t kScaleLength = 4;
// Aligning two scales takes time that grows as the square of this.
constexpr size_t kMaxLength = 16 << 10;

struct Number {
  std::unique_ptr<BIGNUM, decltype(&BN_free)> value{BN_new(), BN_free};
  BIGNUM* get() const { return value.get(); }
};

Status Load(std::string_view bytes, BIGNUM* unscaled, int64_t& scale) {
  if (bytes.size() <= kScaleLength || bytes.size() > kMaxLength) {
    return Error(Code::kInvalidArgument, "BigDecimalComparator needs from {} to {} bytes, but met {}", kScaleLength + 1,
                 kMaxLength, bytes.size());
  }
  scale = LoadBigEndian<int32_t>(bytes.data());
  bytes.remove_prefix(kScaleLength);
  const auto length = static_cast<int>(bytes.size());
  BN_bin2bn(reinterpret_cast<const unsigned char*>(bytes.data()), length, unscaled);
  if (static_cast<int8_t>(bytes.front()) < 0) {
    thread_local const Number modulus;
    BN_zero(modulus.get());
    BN_set_bit(modulus.get(), 8 * length);
    BN_sub(unscaled, unscaled, modulus.get());
  }
  return {};
}

int SignOf(const BIGNUM* number) { return BN_is_zero(number) != 0 ? 0 : (BN_is_negative(number) != 0 ? -1 : 1); }

// Compares the size of a * 10^digits with that of b. Neither is zero.
int CompareShifted(BIGNUM* a, int64_t digits, const BIGNUM* b) {
  if (digits * 3 > BN_num_bits(b)) return 1;
  for (; digits >= 9; digits -= 9) BN_mul_word(a, 1'000'000'000);
  for (; digits > 0; --digits) BN_mul_word(a, 10);
  return BN_ucmp(a, b);
}

}  // namespace

StatusOr<int> CompareBigDecimals(std::string_view a, std::string_view b) {
  thread_local const Number x;
  thread_local const Number y;
  int64_t x_scale = 0;
  int64_t y_scale = 0;
  RETURN_IF_ERROR(Load(a, x.get(), x_scale));
  RETURN_IF_ERROR(Load(b, y.get(), y_scale));
  const int sign = SignOf(x.get());
  if (sign == 0 || sign != SignOf(y.get())) return sign - SignOf(y.get());
  return x_scale <= y_scale ? sign * CompareShifted(x.get(), y_scale - x_scale, y.get())
                            : -sign * CompareShifted(y.get(), x_scale - y_scale, x.get());
}

}  // namespace kasatka
