#pragma once

#include <functional>

#include "formats/files/file_cursor.h"
#include "formats/json_reading.h"

namespace spanfold::formats {

// Reads JSON documents of any size, one after another. A large or damaged document is handed over as several that
// each have its shape and a share of its lists, so all that precedes any damage is read.
// `end_document` is called after the last share of each.
// Every Error, those of `visit` too, names its place in the file.
void for_each_json_document(FileCursor& cursor, Tally& tally, const std::function<void(Element)>& visit,
                            const std::function<void()>& end_document);

}  // namespace spanfold::formats
