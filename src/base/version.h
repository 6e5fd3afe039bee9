#ifndef BAKE_BASE_VERSION_H
#define BAKE_BASE_VERSION_H

// The Makefile reads this line too.
#define BAKE_VERSION "1.0.0"

#endif
