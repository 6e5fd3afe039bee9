// An audit in the formats that people and CI systems read.
#ifndef BAKE_REVIEW_CHECK_RENDER_H
#define BAKE_REVIEW_CHECK_RENDER_H

#include "review/check/audit.h"

// The scenes that failed, and a line of totals. Safe for a terminal and for a CI log.
void audit_summary(const Audit *audit, Text *text);

// These need the findings as data, and leave out those milder than `least`.
void audit_json(const Audit *audit, Severity least, Text *text);
void audit_sarif(const Audit *audit, Severity least, Text *text);
void audit_github(const Audit *audit, Severity least, Text *text);
void audit_junit(const Audit *audit, Severity least, Text *text);

// The message with its object, its hint and, if it lies in another file, its scene, unescaped.
void finding_describe(const Finding *finding, Text *text);

#endif
