// The results of `bake check`, in the formats that people and CI systems read.
#ifndef BAKE_REVIEW_CHECK_RENDER_H
#define BAKE_REVIEW_CHECK_RENDER_H

#include "review/check/run.h"

// The scenes that failed, and a line of totals. Safe for a terminal and for a CI log.
void check_print_summary(const CheckRun *run, Text *text);

// The formats for programs. They need a run without CheckOptions.render, and leave out the findings
// that are milder than `least`.
void check_print_json(const CheckRun *run, Severity least, Text *text);
void check_print_sarif(const CheckRun *run, Severity least, Text *text);
void check_print_github(const CheckRun *run, Severity least, Text *text);
void check_print_junit(const CheckRun *run, Severity least, Text *text);

// Appends the message, the object's path, the scene if the finding lies in another file, and the
// hint. Nothing is escaped.
void finding_describe(const Finding *finding, Text *text);

#endif
