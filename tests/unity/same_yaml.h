// Comparing the scanner for Unity's usual YAML with libyaml, for a test and a fuzz target.
#ifndef BAKE_TESTS_UNITY_SAME_YAML_H
#define BAKE_TESTS_UNITY_SAME_YAML_H

#include "base/common.h"

typedef enum ScanVerdict {
    SCAN_DECLINED, // the text is left to libyaml
    SCAN_AGREES,
    SCAN_DIFFERS, // libyaml refuses the text, or gives other values or places
} ScanVerdict;

// `text` is the body of one object. It is read both whole and as a bulky object is.
ScanVerdict scan_beside_libyaml(const char *text, size_t size);

#endif
