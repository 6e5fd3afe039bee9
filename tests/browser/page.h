// Reading the data of a page that `bake view` has written.
#ifndef BAKE_TESTS_BROWSER_PAGE_H
#define BAKE_TESTS_BROWSER_PAGE_H

#include <string.h>

#include "support/support.h"

static inline const char *data_text(const char *name) {
    char *start = strstr(read_file(name, NULL), "type=\"application/json\">");
    ck_assert_ptr_nonnull(start);
    start = strchr(start, '>') + 1;
    *strstr(start, "</script>") = '\0';
    return start;
}

static inline cJSON *page_data(void) {
    return parse_json(data_text("page.html"));
}

#endif
