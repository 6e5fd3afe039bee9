// Escaping users' text for XML.
#ifndef BAKE_BASE_XML_H
#define BAKE_BASE_XML_H

#include "base/text.h"

// Appends users' text for an element's content or a quoted attribute. What XML 1.0 cannot hold at
// all (most control characters, invalid UTF-8) becomes U+FFFD.
void xml_escape(Text *text, const char *string);
// Appends ` name="value"`.
void xml_attribute(Text *text, const char *name, const char *value);

#endif
