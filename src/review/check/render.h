// The results of `bake check`, in the formats that people and CI systems read.
#ifndef BAKE_REVIEW_CHECK_RENDER_H
#define BAKE_REVIEW_CHECK_RENDER_H

#include "review/check/run.h"

// The text for people, which is safe for a terminal and for a CI log. The findings and their table
// need a run with CheckOptions.render.
void check_print_findings(const CheckRun *run, const RenderOptions *options, Text *text);
// The scenes that failed, and a line of totals.
void check_print_summary(const CheckRun *run, bool lists_all, Text *text);
// The counts by code, and what to do next.
void check_print_table(const CheckRun *run, Text *text);
// Appends a name, escaped so that neither a terminal nor a CI runner takes it for a command.
void print_for_log(Text *text, const char *name);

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
