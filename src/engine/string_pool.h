#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace spanfold::engine {

// Strings end to end in one buffer.
class StringList {
 public:
  void add(std::string_view text) { bounds_.push_back(buffer_.append(text).size()); }

  std::string_view operator[](size_t i) const { return {buffer_.data() + bounds_[i], bounds_[i + 1] - bounds_[i]}; }
  size_t size() const { return bounds_.size() - 1; }
  size_t bytes() const { return buffer_.size() + sizeof(size_t) * bounds_.size(); }

 private:
  std::string buffer_;
  std::vector<size_t> bounds_{0};
};

// Numbers the distinct strings that it is given. The empty string is 0, as a ClickHouse dictionary wants it.
class StringPool {
 public:
  StringPool() { strings_.add(""); }

  uint32_t intern(std::string_view text) {
    if (text.empty()) return 0;
    if (const auto known = numbers_.find(text); known != numbers_.end()) return known->second;
    strings_.add(text);
    return numbers_.emplace(text, strings_.size() - 1).first->second;
  }

  const StringList& strings() const { return strings_; }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  StringList strings_;
  std::unordered_map<std::string, uint32_t, Hash, std::equal_to<>> numbers_;
};

}  // namespace spanfold::engine
