// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace spot::formats {
namespace {

void appendFixed(std::string& text, std::int64_t units, int places, int fewestPlaces) {
  std::int64_t one = 1;
  for (int i = 0; i < places; ++i)
    one *= 10;
  if (units < 0)
    text += '-';
  appendInteger(text, std::abs(units / one));
  std::int64_t fraction = std::abs(units % one);
  for (; places > fewestPlaces && fraction % 10 == 0; --places)
    fraction /= 10;
  if (places > 0) {
    text += '.';
    appendInteger(text, fraction, places);
  }
}

}  // namespace

void appendInteger(std::string& text, std::int64_t value, int width) {
  char digits[24];
  const int count = int(std::to_chars(digits, std::end(digits), value).ptr - digits);
  text.append(std::max(width - count, 0), '0').append(digits, count);
}

void appendDecimal(std::string& text, double value, int places) {
  for (int i = 0; i < places; ++i)
    value *= 10;
  appendFixed(text, std::llround(value), places, 0);
}

void appendExact(std::string& text, float value) {
  char digits[64];
  text.append(digits, std::to_chars(digits, std::end(digits), value, std::chars_format::fixed).ptr);
}

void appendSeconds(std::string& text, Duration time) { appendFixed(text, time.count(), 9, 1); }

void appendClock(std::string& text, Duration time) {
  const std::chrono::hh_mm_ss clock(std::chrono::floor<std::chrono::milliseconds>(time));
  appendInteger(text, clock.hours().count(), 2);
  appendInteger(text += ':', clock.minutes().count(), 2);
  appendInteger(text += ':', clock.seconds().count(), 2);
  appendInteger(text += '.', clock.subseconds().count(), 3);
}

void appendUtc(std::string& text, Duration since1970) {
  const auto days = std::chrono::floor<std::chrono::days>(since1970);
  const std::chrono::year_month_day date{std::chrono::sys_days(days)};
  appendInteger(text, int(date.year()), 4);
  appendInteger(text += '-', unsigned(date.month()), 2);
  appendInteger(text += '-', unsigned(date.day()), 2);
  appendClock(text += 'T', since1970 - days);
  text += 'Z';
}

}  // namespace spot::formats
