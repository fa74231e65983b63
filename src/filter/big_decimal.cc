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
    return Error(Code::kInvalidArgument, "a BigDecimal needs from {} to {} bytes, but met {}", kScaleLength + 1,
                 kMaxLength, bytes.size());
  }
  scale = LoadBigEndian<int32_t>(bytes.data());
  bytes.remove_prefix(kScaleLength);
  const auto length = static_cast<int>(bytes.size());
  BN_bin2bn(Unsigned(bytes), length, unscaled);
  if (static_cast<int8_t>(bytes.front()) < 0) {
    thread_local const Number modulus;
    BN_zero(modulus.get());
    BN_set_bit(modulus.get(), 8 * length);
    BN_sub(unscaled, unscaled, modulus.get());
  }
  return {};
}

std::string Store(BIGNUM* unscaled, int64_t scale) {
  // In two's complement, a negative number is the bits of the one before its magnitude, flipped.
  const bool negative = BN_is_negative(unscaled) != 0;
  if (negative) BN_add_word(unscaled, 1);
  std::string bytes((BN_num_bits(unscaled) / 8) + 1, '\0');
  BN_bn2binpad(unscaled, reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  for (char& byte : bytes) byte = negative ? static_cast<char>(~byte) : byte;
  return ToBigEndian(static_cast<int32_t>(scale)) + bytes;
}

BN_CTX* Workspace() {
  thread_local const std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> workspace{BN_CTX_new(), BN_CTX_free};
  return workspace.get();
}

void ShiftLeft(BIGNUM* number, int64_t digits) {
  for (; digits >= 9; digits -= 9) BN_mul_word(number, 1'000'000'000);
  for (; digits > 0; --digits) BN_mul_word(number, 10);
}

void ShiftRightToEven(BIGNUM* number, int64_t digits) {
  thread_local const Number divisor;
  thread_local const Number remainder;
  const int negative = BN_is_negative(number);
  BN_set_negative(number, 0);
  BN_one(divisor.get());
  ShiftLeft(divisor.get(), digits);
  BN_div(number, remainder.get(), number, divisor.get(), Workspace());
  BN_lshift1(remainder.get(), remainder.get());
  const int past_half = BN_cmp(remainder.get(), divisor.get());
  if (past_half > 0 || (past_half == 0 && BN_is_odd(number) != 0)) BN_add_word(number, 1);
  BN_set_negative(number, negative);
}

// `combine` leaves its result in its first argument, whose scale is then `scales` times as large.
template <typename Combine>
StatusOr<std::string> Apply(std::string_view a, std::string_view b, int scales, Combine combine) {
  thread_local const Number x;
  thread_local const Number y;
  int64_t scale = 0;
  RETURN_IF_ERROR(Load(a, x.get(), scale));
  RETURN_IF_ERROR(Load(b, y.get(), scale));
  combine(x.get(), y.get());
  return Store(x.get(), scales * scale);
}

int SignOf(const BIGNUM* number) { return BN_is_zero(number) != 0 ? 0 : (BN_is_negative(number) != 0 ? -1 : 1); }

// Compares the size of a * 10^digits with that of b. Neither is zero.
int CompareShifted(BIGNUM* a, int64_t digits, const BIGNUM* b) {
  if (digits * 3 > BN_num_bits(b)) return 1;
  ShiftLeft(a, digits);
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

StatusOr<std::string> RoundBigDecimal(std::string_view number, int32_t scale) {
  thread_local const Number unscaled;
  int64_t old_scale = 0;
  RETURN_IF_ERROR(Load(number, unscaled.get(), old_scale));
  const int64_t digits = scale - old_scale;
  if (std::abs(digits) > static_cast<int64_t>(kMaxLength)) {
    return Error(Code::kInvalidArgument, "a BigDecimal's scale of {} is over {} from {}", old_scale, kMaxLength, scale);
  }
  digits >= 0 ? ShiftLeft(unscaled.get(), digits) : ShiftRightToEven(unscaled.get(), -digits);
  return Store(unscaled.get(), scale);
}

StatusOr<std::string> AddBigDecimals(std::string_view a, std::string_view b) {
  return Apply(a, b, 1, [](BIGNUM* x, const BIGNUM* y) { BN_add(x, x, y); });
}

StatusOr<std::string> MultiplyBigDecimals(std::string_view a, std::string_view b) {
  return Apply(a, b, 2, [](BIGNUM* x, const BIGNUM* y) { BN_mul(x, x, y, Workspace()); });
}

}  // namespace kasatka
