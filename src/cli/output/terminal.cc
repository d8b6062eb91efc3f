#include "cli/output/terminal.h"

#include <clocale>
#include <cwchar>

#include <sys/ioctl.h>
#include <unistd.h>

namespace spanfold::cli {
namespace {

// Takes the first character off `text`, and returns its width.
size_t take_character(std::string_view& text) {
  static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const auto previous = uselocale(utf8);
  std::mbstate_t state{};
  wchar_t character = L'?';
  const size_t length = std::mbrtowc(&character, text.data(), text.size(), &state);
  const int width = wcwidth(character);
  uselocale(previous);
  text.remove_prefix(length >= 1 && length <= text.size() ? length : 1);
  return width < 0 ? 1 : static_cast<size_t>(width);
}

}  // namespace

std::optional<size_t> terminal_width(int descriptor) {
  if (isatty(descriptor) == 0) return std::nullopt;
  winsize size{};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += take_character(text);
  return width;
}

std::string fit(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  std::string_view rest = text;
  size_t kept = 0;
  for (size_t used = take_character(rest); used < width; used += take_character(rest)) kept = text.size() - rest.size();
  return std::string(text.substr(0, kept)) + "…";
}

}  // namespace spanfold::cli
