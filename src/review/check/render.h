// The results of `bake check`, in the formats that people and CI systems read.
#ifndef BAKE_REVIEW_CHECK_RENDER_H
#define BAKE_REVIEW_CHECK_RENDER_H

#include "review/check/audit.h"

// The scenes that failed, and a line of totals. Safe for a terminal and for a CI log.
void audit_summary(const Audit *audit, Text *text);

// The formats for programs. They need a run without AuditOptions.render, and leave out the findings
// that are milder than `least`.
void audit_json(const Audit *audit, Severity least, Text *text);
void audit_sarif(const Audit *audit, Severity least, Text *text);
void audit_github(const Audit *audit, Severity least, Text *text);
void audit_junit(const Audit *audit, Severity least, Text *text);

// Appends the message, the object's path, the scene if the finding lies in another file, and the
// hint. Nothing is escaped.
void finding_describe(const Finding *finding, Text *text);

#endif
