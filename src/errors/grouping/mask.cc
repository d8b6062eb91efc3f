#include "errors/grouping/mask.h"

#include <algorithm>
#include <span>

#include <re2/re2.h>

#include "base/text.h"
#include "errors/grouping/words.h"

namespace spanfold::errors {
namespace {

// Later words, such as those of a dumped request, are more often data than wording.
constexpr size_t kMostWords = 60;

// A set of words, as a pattern that must match a whole word.
class Vocabulary {
 public:
  explicit Vocabulary(const std::string& pattern) : pattern_(pattern, RE2::Latin1) {}
  bool has(std::string_view word) const { return RE2::FullMatch(word, pattern_); }

 private:
  RE2 pattern_;
};

// Matches any of `nouns` in any case, also as the last part of a compound: `code`, `exit_code`, `statusCode`.
Vocabulary ending_in(const std::string& nouns) {
  std::string capitalized = nouns;
  for (size_t i = 0; i < nouns.size(); ++i) {
    if (i == 0 || nouns[i - 1] == '|') capitalized[i] = static_cast<char>(nouns[i] - 'a' + 'A');
  }
  return Vocabulary("(?:.*[._-])?(?i:" + nouns + ")|.*(?:" + capitalized + ")");
}

// Values by their shape.

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

// Letters alone that no one would write: `xKfQpLmZ`, or the end of the pod name `cart-xkqzp`.
bool looks_random(std::string_view text) {
  static const Vocabulary kConsonants("(.+-|[b-df-hj-np-tv-xz]{3,})[b-df-hj-np-tv-xz]{5}");
  if (kConsonants.has(text)) return true;
  text.remove_prefix(text.rfind('_') + 1);
  size_t humps = 0;
  size_t vowels = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    humps += i > 0 && text[i - 1] >= 'a' && to_lower(text[i]) != text[i] ? 1 : 0;
    vowels += std::string_view("aeiouy").contains(to_lower(text[i])) ? 1 : 0;
  }
  return text.size() >= 8 && (humps * 3 > text.size() || (humps * 6 >= text.size() && vowels * 4 < text.size()));
}

// Digits make a word a value, unless they belong to a name that programmers share.
bool is_numbered(std::string_view text) {
  static const Vocabulary kTerm(
      R"((?i:s3|ec2|k8s|i18n|log4j|oauth2|x509|md5|sha-?(1|256|512)|crc32|base(32|64)|utf-?(8|16|32)|ipv[46]|)"
      R"(https?[23]|(ssl|tls)v[123]|(u?int|float)(8|16|32|64)|sqlite3|psycopg2|urllib3|boto3)|ORA-\d{5}|TS\d{4}|)"
      R"([\w.$]*[a-z0-9](Exception|Error)|[A-Z]{2,}[0-9]?(_[A-Z]{2,}[0-9]?)+_[A-Z]{2,})");
  return has_digit(text) && !kTerm.has(text);
}

bool is_value_by_shape(std::string_view text) {
  static const Vocabulary kValue(
      R"(.*://.*|[.~]*[/\\].*|\w:\\.*|.*[/\\].*[/\\.].*|)"  // URLs and paths, but not `I/O`
      R"(.+@.+|localhost|)"                                 // addresses
      R"([a-z.-]+\.(com|net|org|edu|gov|io|dev|app|cloud|info|biz|internal|local|lan|svc|test|example)|)"
      R"([a-z-]+(\.[a-z-]+)+\.[a-z]{2}|[a-z-]+\.(de|fr|uk|nl|ru|cn|jp|br|eu|co)|)"
      R"(.+\.(?i:csv|tsv|json|xml|ya?ml|txt|log|tmp|dat|pdf|docx?|xlsx?|png|jpe?g|gif|svg|html?|)"
      R"(webp|mp[34]|mov|zip|t?gz|tar|jar|dll|exe|bin|bak|conf|cfg|ini|toml|pem|parquet)|)"
      R"([a-f]{7,}|[A-F]{7,}|)"  // hex that happens to have no digit
      R"((Mon|Tues?|Wed(nes)?|Thu(rs)?|Fri|Sat(ur)?|Sun)(day)?|Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|)"
      R"(July?|Aug(ust)?|Sep(tember)?|Oct(ober)?|Nov(ember)?|Dec(ember)?)");
  return is_numbered(text) || kValue.has(text) || looks_random(text);
}

// Values by their neighbours.

// A word with those around it. Past either end of the message they are empty.
struct Neighbourhood {
  const Word& second_last;
  const Word& last;
  const Word& word;
  const Word& next;
};

bool is_status_code(const Neighbourhood& at) {
  static const Vocabulary kCode(R"([1-5]\d\d)");
  static const Vocabulary kLead = ending_in("status|code|statuscode|http");
  static const Vocabulary kProtocol(R"((?i)HTTP/[\d.]+)");
  static const Vocabulary kFiller("(?i)error|of|is|was");
  // In production builds this number is all that tells React's errors apart.
  if (at.second_last.text == "React" && at.last.text == "error" && at.word.text.starts_with('#')) return true;
  return kCode.has(at.word.text) && (kLead.has(at.last.text) || kProtocol.has(at.last.text) ||
                                     (kFiller.has(at.last.text) && kLead.has(at.second_last.text)));
}

// After such a key comes what went wrong, rather than what it happened to.
bool names_a_cause(std::string_view key) {
  static const Vocabulary kCause = ending_in(
      "error|err|errno|exception|reason|cause|code|status|type|kind|message|msg|desc|description|detail|op|operation");
  return kCause.has(key);
}

// Quotes hold a value, unless they hold a key, a cause, a name from the program or the whole message.
bool quotes_wording(const Neighbourhood& at) {
  static const Vocabulary kProgramPart(
      "(?i)attribute|property|method|function|class|module|package|symbol|variable|argument|bean|column|relation|"
      "constraint|reading|setting|invoke");
  const std::string_view lead = at.last.text == "named" ? at.second_last.text : at.last.text;
  const bool is_phrase = at.word.text.contains(' ');
  const bool is_key = at.word.gap.find_first_of("{,") != std::string_view::npos && at.next.gap.starts_with(':');
  const bool is_cause = names_a_cause(lead) && (is_phrase || at.word.gap.find_first_of(":=") != std::string_view::npos);
  const bool is_name = !is_phrase && (kProgramPart.has(lead) || at.next.text == "object");
  return is_key || is_cause || is_name || (is_phrase && at.last.text.empty() && at.next.text.empty());
}

// The `ada` of `no cart for user ada` and `user ada not found`, but not the `profile` of `user profile not found`.
bool is_someones_name(const Neighbourhood& at) {
  static const Vocabulary kOwner = ending_in("user|username|tenant|customer|account|host|hostname|id");
  static const Vocabulary kGrammar(
      "(?i)an?|the|this|that|and|or|but|if|as|at|by|for|from|in|into|of|on|to|with|without|via|after|before|when|while|"
      "because|is|are|was|were|has|have|had|does|did|do|can|cannot|could|must|may|should|will|not|no|already|"
      "(is|was|has|does|did|could)n");
  static const Vocabulary kCommon(
      "(?i).{3,}(ed|ing|tion|sion|ment|able|ity|less)|(id|name|input|profile|token|password|role|group|account|user|"
      "email|agent|data|record|key|file|list|type|state|status|service|request|error|failure|timeout|limit|quota|"
      "balance|order|credential|setting|preference|permission|header|config|context|lookup|login|logout|update|"
      "mismatch|conflict|format|exist|number|detail|space|mode|port|value|field)s?|address|access|found|unknown|"
      "invalid|null|empty|down|busy|forbidden|eof");
  static const Vocabulary kLeadIn(":? [(<[]?");
  if (!kLeadIn.has(at.word.gap) || !kOwner.has(at.last.text)) return false;
  const bool ends_phrase = at.next.gap != " " || kGrammar.has(at.next.text);
  return ends_phrase && !kGrammar.has(at.word.text) && !kCommon.has(at.word.text);
}

// What follows a value and goes with it: a unit, a time zone, the rest of a MAC or IPv6 address.
bool continues_value(const Word& word) {
  static const Vocabulary kUnit(
      "(?i:[nmu]?s|(nano|micro|milli)?sec(ond)?s?|millis|min(ute)?s?|h|hours?|days?|[kmgt]i?b|bytes?)|"
      "B|[AP]M|UTC|GMT|[ECMP][SD]T|CES?T|[BIJ]ST|USD|EUR|GBP|JPY|CHF|CAD|AUD");
  return kUnit.has(word.text);
}

bool is_address_part(const Neighbourhood& at) {
  static const Vocabulary kHex("[[:xdigit:]]{2}|[[:xdigit:]]{4}");
  const auto joined = [](std::string_view gap, const Word& other) {
    return (gap == ":" || gap == "::") && std::ranges::all_of(other.text, is_hex_digit);
  };
  return (joined(at.word.gap, at.last) || joined(at.next.gap, at.next)) && kHex.has(at.word.text);
}

bool is_assigned(const Neighbourhood& at) {
  static const Vocabulary kFlag("(?i)true|false");
  if (at.word.gap == "=") return !names_a_cause(at.last.text);
  return at.word.gap.find_first_of(":=") != std::string_view::npos && kFlag.has(at.word.text);
}

// The `shop.Cart` of Java's `shop.Cart@1b6d3586`; empty for any other word.
std::string_view class_of_instance(std::string_view text) {
  static const Vocabulary kInstance(R"(([\w$]+\.)*[A-Z][\w$]*@[0-9a-f]{1,8})");
  return text.contains('@') && kInstance.has(text) ? text.substr(0, text.find('@')) : "";
}

class Masker {
 public:
  std::string result() && { return std::move(out_); }

  // Recurses into quotes, which nest no deeper than there are kinds of them.
  void add(std::string_view message) {
    std::vector<Word> words = split_words(message);
    words.insert(words.begin(), 2, Word{});
    words.emplace_back();
    for (size_t i = 2; i + 1 < words.size() && words_ < kMostWords; ++i) {
      add(Neighbourhood{words[i - 2], words[i - 1], words[i], words[i + 1]});
    }
  }

 private:
  void add(const Neighbourhood& at) {
    const std::string_view text = at.word.text;
    if (is_status_code(at)) return keep(text);
    if (at.word.quoted) return quotes_wording(at) ? add(text) : hide();
    if (const std::string_view name = class_of_instance(text); !name.empty() && !is_assigned(at)) {
      if (!is_numbered(name)) keep(name);
      return hide();
    }
    if (is_value_by_shape(text) || is_assigned(at) || is_address_part(at) || is_someones_name(at) ||
        (after_value() && continues_value(at.word))) {
      return hide();
    }
    // `1 row` and `2 rows` are one wording.
    const bool is_plural = after_value() && text.ends_with('s') && parse_number<double>(at.last.text);
    keep(text.substr(0, text.size() - (is_plural ? 1 : 0)));
    // So are `name=ada` and `name=` with nothing after it.
    if (at.next.gap.starts_with("= ")) hide();
  }

  bool after_value() const { return out_ == "*" || out_.ends_with(" *"); }

  void keep(std::string_view text) {
    out_.append(out_.empty() ? "" : " ").append(text);
    ++words_;
  }

  void hide() {
    if (!after_value()) keep("*");
  }

  std::string out_;
  size_t words_ = 0;
};

}  // namespace

std::string mask(std::string_view message) {
  Masker masker;
  masker.add(message);
  return std::move(masker).result();
}

}  // namespace spanfold::errors
