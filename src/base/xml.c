#include "base/xml.h"

#include "base/utf8.h"

void xml_escape(Text *text, const char *string) {
    // Line ends and tabs are escaped too: in an attribute a reader would turn them into spaces, and
    // in a CI log the next line could be taken for a command.
    static const char special[] = "&<>\"'\t\n\r";
    static const char *const entities[] = {"&amp;",  "&lt;", "&gt;",  "&quot;",
                                           "&apos;", "&#9;", "&#10;", "&#13;"};
    for (const char *end = string + strlen(string); string < end;) {
        uint32_t point = 0;
        size_t size = utf8_decode(string, (size_t)(end - string), &point);
        const char *found = strchr(special, *string);
        if (found) {
            text_put(text, entities[found - special]);
        } else if (size == 0 || point < ' ' || point == 0xFFFE || point == 0xFFFF) {
            text_put(text, "\xEF\xBF\xBD");
        } else {
            text_add(text, string, size);
        }
        string += MAX(size, 1);
    }
}

void xml_attribute(Text *text, const char *name, const char *value) {
    text_format(text, " %s=\"", name);
    xml_escape(text, value);
    text_char(text, '"');
}
